import { Unplug } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Empty } from "../components";
import { bridge, type Problem } from "../hub/bridge";

export function HubGone({ problem }: { problem?: Problem }): ReactNode {
  const retry = (
    <Button variant="primary" onClick={() => void bridge.Reconnect()}>
      Start it now
    </Button>
  );
  return (
    <div className="page centred" role="alert">
      <Empty icon={Unplug} title="Sidecar is not running" actions={retry}>
        {problem?.cause} {problem?.fix} This window reconnects by itself.
      </Empty>
    </div>
  );
}
