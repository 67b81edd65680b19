import type { ReactNode } from "react";

import { Card, Switch } from "../../components";
import { useAction } from "../../hub/hooks";

const switches = [
  ["startAtLogin", "Start in the tray when I log in"],
  ["notifications", "Notify me of approvals, results and finished uploads"],
  ["uploadsOnly", "I only upload assets: do not warn me about Studio or AI clients"],
  ["checklist", "Show the first steps on Home"],
] as const;

export function General({ values }: { values: Hub.settings.Values }): ReactNode {
  const change = useAction("settings_set");
  return (
    <Card title="This computer">
      <div className="stack">
        {switches.map(([key, label]) => (
          <Switch key={key} label={label} checked={values[key]} onChange={(on) => change.mutate({ key, value: String(on) })} />
        ))}
      </div>
    </Card>
  );
}
