import { count } from "../../components";

const minute = 60_000;
const units: [number, string][] = [
  [24 * 60 * minute, "day"],
  [60 * minute, "hour"],
  [minute, "minute"],
];

/** "3 hours ago". */
export function ago(time: string): string {
  const elapsed = Date.now() - Date.parse(time);
  const unit = units.find(([length]) => elapsed >= length);
  return unit ? `${count(Math.floor(elapsed / unit[0]), unit[1])} ago` : "just now";
}

export function memory(bytes: number): string {
  const megabytes = bytes / 2 ** 20;
  return megabytes >= 1024 ? `${(megabytes / 1024).toFixed(1)} GB` : `${Math.round(megabytes)} MB`;
}

/** Joins the facts that are known into one line. */
export function line(...facts: (string | number | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}

/** What the system says of a process. */
export function processLine({ pid, memoryBytes, startedAt }: { pid?: number; memoryBytes?: number; startedAt?: string }): string {
  return line(pid && `Process ${pid}`, memoryBytes && memory(memoryBytes), startedAt && `started ${ago(startedAt)}`);
}
