import type { ReactNode } from "react";

import { Button, Notice, useToast } from "../../components";
import { HubError } from "../../hub/call";
import { useChanges, useClients, type Changes } from "./data";

function AloneButton({ changes, label }: { changes: Changes; label?: string }): ReactNode {
  return (
    <Button small aria-label={label} busy={changes.isBusy()} onClick={() => changes.run("clients_add", { alone: true })}>
      Use Sidecar alone
    </Button>
  );
}

/** Warns of clients that can get round Sidecar. */
export function Uncovered({ sentence, changes }: { sentence?: string; changes: Changes }): ReactNode {
  if (!sentence) {
    return null;
  }
  return (
    <Notice tone="warning" title="Some calls can go round Sidecar" actions={<AloneButton changes={changes} />}>
      {sentence}
    </Notice>
  );
}

/** The same, in the little room beside the pause switch. */
export function PauseNote(): ReactNode {
  const toast = useToast();
  const changes = useChanges(({ problem, summary, restart }) => {
    if (problem) {
      toast.failed(new HubError(problem));
    } else {
      toast.done(`${summary} ${restart ?? ""}`);
    }
  });
  const direct = useClients().data?.clients?.filter((client) => client.builtIn) ?? [];
  if (direct.length === 0) {
    return null;
  }
  const waiting = direct.find((client) => client.waiting);
  return (
    <div className="pause-note">
      <p>Pause, approvals and undo do not cover Studio’s own entry in {direct.map(({ name }) => name).join(", ")}.</p>
      {waiting ? <p>Quit {waiting.name} to go on.</p> : <AloneButton changes={changes} label="Use Sidecar alone, so that pause covers every call" />}
    </div>
  );
}
