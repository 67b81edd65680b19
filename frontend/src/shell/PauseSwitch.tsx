import type { ReactNode } from "react";

import { Switch } from "../components";
import { useAction } from "../hub/hooks";
import { useSettings } from "../hub/settings";

export function PauseSwitch(): ReactNode {
  const paused = useSettings().data?.paused ?? false;
  const change = useAction("settings_set");
  return <Switch label="Pause all agents" checked={paused} onChange={(on) => change.mutate({ key: "paused", value: String(on) })} />;
}
