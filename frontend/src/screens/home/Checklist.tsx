import type { ReactNode } from "react";

import { Button, Card, Row, Rows, Select, Switch, ToneIcon } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";
import { useNavigation } from "../../shell/screen";
import { useClients } from "../clients/data";
import { profiles } from "../settings/Permissions";

interface Step {
  title: string;
  done: boolean;
  optional?: boolean;
  /** How to do it, and what does it. Neither shows once it is done. */
  detail?: string;
  action?: ReactNode;
}

interface Props {
  settings: Hub.settings.Values;
  /** How many Studios are open, and how many of them agents can reach. */
  open: number;
  reachable: number;
}

/** The first run. Each step ticks itself when the hub sees that it holds. */
export function Checklist({ settings, open, reachable }: Props): ReactNode {
  const { goTo } = useNavigation();
  const change = useAction("settings_set");
  const status = useOperation("roblox_get_status", {}, { topics: ["key", "settings", "studios"] }).data;
  const clients = useClients().data?.clients ?? [];
  const set = (key: string, value: string | boolean): void => change.mutate({ key, value: String(value) });
  const button = (label: string, onClick: () => void): ReactNode => (
    <Button small onClick={onClick}>
      {label}
    </Button>
  );

  const agentSteps: Step[] = [
    {
      title: "Install Roblox Studio",
      done: Boolean(status?.studioExecutable) || open > 0,
      detail: "It was not found on this computer.",
      action: button("Locate it", () => goTo("settings")),
    },
    {
      title: "Turn on Studio’s MCP server",
      done: reachable > 0,
      detail: "Open a place, then choose Assistant › … › Manage MCP Servers › Enable Studio as MCP server.",
    },
    {
      title: "Connect an AI client",
      done: clients.some(({ state, connected }) => state === "registered" || connected),
      detail: "Claude, Cursor, VS Code, Codex and others take one click.",
      action: button("Choose a client", () => goTo("clients")),
    },
    {
      title: "Choose what agents may do",
      done: settings.profileChosen,
      detail: profiles.find(({ value }) => value === settings.profile)?.description,
      action: (
        <>
          <Select label="Profile" options={profiles.map(({ value, title }) => [value, title])} value={settings.profile} onChange={(value) => set("profile", value)} />
          {button("Keep this", () => set("profile", settings.profile))}
        </>
      ),
    },
  ];
  const steps: Step[] = [
    ...(settings.uploadsOnly ? [] : agentSteps),
    {
      title: "Add a key for uploads",
      done: status?.openCloudConfigured ?? false,
      optional: !settings.uploadsOnly,
      detail: "You make it on Roblox’s Creator Dashboard. Sidecar shows you how.",
      action: button("Add a key", () => goTo("assets")),
    },
    {
      title: "Start at login",
      done: settings.startAtLogin,
      optional: true,
      detail: "Sidecar waits in the tray, with no window.",
      action: button("Turn on", () => set("startAtLogin", true)),
    },
  ];
  const ready = steps.every(({ done, optional }) => done || optional);
  return (
    <Card
      title="Get started"
      description={`${steps.filter(({ done }) => done).length} of ${steps.length} done`}
      actions={
        <>
          <Switch label="I only upload assets" checked={settings.uploadsOnly} onChange={(only) => set("uploadsOnly", only)} />
          <Button small variant={ready ? "primary" : "quiet"} onClick={() => set("checklist", false)}>
            {ready ? "Finish" : "Skip"}
          </Button>
        </>
      }
    >
      <Rows label="First steps">
        {steps.map((step) => (
          <StepRow key={step.title} step={step} />
        ))}
      </Rows>
    </Card>
  );
}

function StepRow({ step: { title, done, optional, detail, action } }: { step: Step }): ReactNode {
  const tone = done ? "good" : "neutral";
  const tick = (
    <span className="tile" data-tone={tone} role="img" aria-label={done ? "Done" : "To do"}>
      <ToneIcon tone={tone} />
    </span>
  );
  return (
    <Row leading={tick} title={optional && !done ? `${title} (optional)` : title} detail={!done && detail}>
      {!done && action}
    </Row>
  );
}
