import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";

import { Badge, Button, count, Row, type Tone } from "../../components";
import { useAction } from "../../hub/hooks";
import { placesInWords } from "./words";

const states: Record<string, [Tone, string]> = {
  running: ["good", "Serving"],
  external: ["good", "Serving, started elsewhere"],
  exited: ["bad", "Exited"],
  "port-taken": ["warning", "Port taken"],
};

export function RojoRow({ dir, file, named }: { dir: string; file: Hub.overview.RojoFile; named: boolean }): ReactNode {
  const { server } = file;
  const control = useAction("roblox_rojo");
  const [tone, word] = states[server.state] ?? ["neutral", "Stopped"];
  const facts = [
    named && placesInWords(file.places),
    !file.problem && count(file.scripts, "script"),
    server.version ? `Rojo ${server.version} at ${server.address}` : server.address,
  ];
  const button = (action: "start" | "stop" | "restart", label: string): ReactNode => (
    <Button small busy={control.isPending && control.variables.action === action} onClick={() => control.mutate({ project: dir, projectFile: server.file, action })}>
      {label}
    </Button>
  );
  return (
    <Row icon={RefreshCw} title={server.file} detail={server.note ?? facts.filter(Boolean).join(" · ")}>
      <Badge tone={tone}>{word}</Badge>
      {server.state === "running" && button("restart", "Restart")}
      {server.state === "running" && button("stop", "Stop")}
      {(server.state === "stopped" || server.state === "exited") && button("start", "Start Rojo")}
    </Row>
  );
}
