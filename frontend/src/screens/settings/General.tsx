import type { ReactNode } from "react";

import { Card, Select, Switch } from "../../components";
import { useAction } from "../../hub/hooks";

const switches = [
  ["startAtLogin", "Start in the tray when I log in"],
  ["notifications", "Notify me of approvals, results and finished uploads"],
  ["uploadsOnly", "I only upload assets: do not warn me about Studio or AI clients"],
  ["checklist", "Show the first steps on Home"],
] as const;

const usualHistoryMiB = [256, 1024, 4096, 16384];

export function General({ values }: { values: Hub.settings.Values }): ReactNode {
  const change = useAction("settings_set");
  const sizes = [...new Set([...usualHistoryMiB, values.historyMiB])].sort((a, b) => a - b);
  return (
    <Card title="This computer">
      <div className="stack">
        {switches.map(([key, label]) => (
          <Switch key={key} label={label} checked={values[key]} onChange={(on) => change.mutate({ key, value: String(on) })} />
        ))}
        <div className="cluster">
          <Select
            label="History size"
            options={sizes.map((size) => [String(size), `Keep ${size % 1024 === 0 ? `${size / 1024} GB` : `${size} MB`} of restore points`])}
            value={String(values.historyMiB)}
            onChange={(value) => change.mutate({ key: "historyMiB", value })}
          />
        </div>
      </div>
    </Card>
  );
}
