import { Cable, Network } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card, Confirm, count, Row, Rows, Switch } from "../../components";
import { useAction } from "../../hub/hooks";
import { useSettings } from "../../hub/settings";
import { processLine } from "./words";

const oldHours = 12;
const hourMs = 3_600_000;

export function Stubs({ overview }: { overview: Hub.inventory.Overview }): ReactNode {
  const stubs = overview.mcpProcesses ?? [];
  const settings = useSettings().data;
  const change = useAction("settings_set");
  const broker = stubs.find(({ role }) => role === "broker");
  const actions = (
    <>
      <CleanUp stubs={stubs} />
      {broker && <ResetBroker pid={broker.pid} />}
    </>
  );
  const description = `Each client that uses Studio directly runs one. The broker holds port ${overview.brokerPort} for all of them.`;
  return (
    <Card title="StudioMCP processes" description={description} actions={actions}>
      {stubs.length === 0 ? (
        <p className="muted">None is running.</p>
      ) : (
        <Rows label="StudioMCP processes">
          {stubs.map((stub) => (
            <StubRow key={stub.pid} stub={stub} />
          ))}
        </Rows>
      )}
      <Switch
        label="End orphans automatically"
        checked={settings?.cleanOrphans ?? false}
        onChange={(on) => change.mutate({ key: "cleanOrphans", value: String(on) })}
      />
    </Card>
  );
}

function StubRow({ stub }: { stub: Hub.inventory.Stub }): ReactNode {
  const title = stub.client ?? (stub.orphaned ? "Its client has gone" : "Unknown client");
  return (
    <Row icon={stub.role === "broker" ? Network : Cable} title={title} detail={processLine(stub)}>
      {stub.orphaned && <Badge tone="warning">Orphaned</Badge>}
      {stub.role === "broker" && (
        <Badge tone="info" icon={Network}>
          Broker
        </Badge>
      )}
    </Row>
  );
}

function ended({ terminated, failures, note }: Hub.cleanup.Output): string {
  const spared = (failures ?? []).map(({ pid, reason }) => ` Process ${pid} was left: ${reason}.`).join("");
  return note ?? `Ended ${count(terminated?.length ?? 0, "process", "processes")}.${spared}`;
}

function CleanUp({ stubs }: { stubs: Hub.inventory.Stub[] }): ReactNode {
  const [asking, setAsking] = useState(false);
  const [now] = useState(Date.now);
  const clean = useAction("roblox_cleanup_stubs", { done: ended });
  const spare = stubs.filter((stub) => stub.spare);
  const orphans = spare.filter((stub) => stub.orphaned);
  const old = spare.filter(({ startedAt }) => startedAt && now - Date.parse(startedAt) >= oldHours * hourMs);
  const endOld = `End ${count(old.length, "old process", "old processes")}`;
  return (
    <>
      {orphans.length > 0 && (
        <Button small busy={clean.isPending} onClick={() => clean.mutate({ orphans: true, apply: true })}>
          End {count(orphans.length, "orphan")}
        </Button>
      )}
      {old.some((stub) => !stub.orphaned) && (
        <Button small busy={clean.isPending} onClick={() => setAsking(true)}>
          {endOld}…
        </Button>
      )}
      {asking && (
        <Confirm
          title={`End the processes older than ${oldHours} hours?`}
          action={endOld}
          danger
          onConfirm={() => clean.mutate({ olderThanHours: oldHours, apply: true })}
          onClose={() => setAsking(false)}
        >
          A client that still uses one loses its connection to Studio until it restarts.
        </Confirm>
      )}
    </>
  );
}

function ResetBroker({ pid }: { pid: number }): ReactNode {
  // The pid is the one that was shown when asking, so that a broker which has moved since is spared.
  const [asked, setAsked] = useState<number>();
  const reset = useAction("broker_reset", { done: ({ attached }) => `The broker was reset. ${count(attached, "place")} connected.` });
  return (
    <>
      <Button small busy={reset.isPending} onClick={() => setAsked(pid)}>
        Reset broker…
      </Button>
      {asked !== undefined && (
        <Confirm
          title="Reset the broker?"
          action={`End process ${asked}`}
          danger
          onConfirm={() => reset.mutate({ brokerPid: asked })}
          onClose={() => setAsked(undefined)}
        >
          Every Studio and client is cut off for a few seconds, and calls under way are lost. The client that started it may need a restart.
          Studio stays open, with your work.
        </Confirm>
      )}
    </>
  );
}
