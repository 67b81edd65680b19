import { Ban } from "lucide-react";
import type { ReactNode } from "react";

import { Badge, Code, Dialog, Facts, Luau, Notice, placeLabel, type Tone } from "../../components";

export type Entry = Hub.activity.Record;

export const outcomes: Record<string, { word: string; tone: Tone }> = {
  applied: { word: "Done", tone: "good" },
  failed: { word: "Failed", tone: "bad" },
  refused: { word: "Refused", tone: "neutral" },
  indeterminate: { word: "Unknown", tone: "warning" },
};

const decisions: Record<string, string> = {
  policy: "Allowed by your settings",
  grant: "Allowed by a standing grant",
  "yes-flag": "Allowed by --yes",
  person: "Approved by you",
};

export function Outcome({ record }: { record: Entry }): ReactNode {
  const { word, tone } = outcomes[record.outcome ?? ""] ?? { word: "Running", tone: "busy" };
  return (
    <Badge tone={tone} icon={record.outcome === "refused" ? Ban : undefined}>
      {record.code === "denied" ? "Denied" : word}
    </Badge>
  );
}

export function Details({ record, onClose }: { record: Entry; onClose: () => void }): ReactNode {
  const facts = [
    { label: "Outcome", value: <Outcome record={record} /> },
    { label: "When", value: new Date(record.time).toLocaleString() },
    { label: "Client", value: record.client },
    { label: "Tool", value: record.within ? `${record.tool}, as part of ${record.within}` : record.tool },
    { label: "Place", value: record.place && placeLabel(record.place) },
    { label: "Effect", value: record.effect },
    { label: "Decision", value: decisions[record.decision ?? ""] },
    { label: "Took", value: record.outcome && `${(record.millis ?? 0).toLocaleString("en")} ms` },
  ];
  const { code, rest } = splitArguments(record.arguments ?? "");
  return (
    <Dialog wide title={record.summary ?? record.tool} onClose={onClose}>
      {record.cause && <Notice tone={outcomes[record.outcome ?? ""]?.tone ?? "neutral"} title={record.cause} />}
      <Facts facts={facts.filter(({ value }) => value)} />
      {code && <Luau label="Luau" code={code} />}
      {rest && <Code label="Arguments" text={rest} />}
    </Dialog>
  );
}

// Long arguments were cut for the log, and are then no longer JSON.
function splitArguments(text: string): { code?: string; rest: string } {
  try {
    const all = JSON.parse(text) as Record<string, unknown>;
    const { code, ...others } = all;
    const rest = typeof code === "string" ? others : all;
    return { code: typeof code === "string" ? code : undefined, rest: Object.keys(rest).length > 0 ? JSON.stringify(rest, null, 2) : "" };
  } catch {
    return { rest: text };
  }
}
