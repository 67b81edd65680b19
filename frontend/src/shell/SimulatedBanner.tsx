import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";

import { useOperation } from "../hub/hooks";

export function SimulatedBanner(): ReactNode {
  const status = useOperation("roblox_get_status", {}, { topics: [] });
  return (
    status.data?.simulated && (
      <p className="simulated">
        <FlaskConical aria-hidden />
        <strong>Simulated</strong> Nothing here reaches Roblox.
      </p>
    )
  );
}
