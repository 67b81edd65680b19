import type { ReactNode } from "react";

import { Switch } from "../components";
import { useAction } from "../hub/hooks";
import { useSettings } from "../hub/settings";
import { useNavigation } from "./screen";

export function PauseSwitch(): ReactNode {
  const paused = useSettings().data?.paused ?? false;
  const change = useAction("settings_set");
  const { screens } = useNavigation();
  return (
    <div className="stack">
      {screens.map(({ id, PauseNote }) => PauseNote && <PauseNote key={id} />)}
      <Switch label="Pause all agents" checked={paused} onChange={(on) => change.mutate({ key: "paused", value: String(on) })} />
    </div>
  );
}
