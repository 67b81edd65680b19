import { X } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Button, count, Dialog, IconButton, Notice } from "../../components";
import { useAction } from "../../hub/hooks";
import type { Changes, Client, Outcome } from "./data";
import { FileChanges } from "./parts";

/** Says what a client is waiting for, or what the last click did to it. */
export function OutcomeNotice({ client, changes }: { client: Client; changes: Changes }): ReactNode {
  const outcome = changes.outcomes[client.id];
  if (client.waiting) {
    return <Waiting name={client.name} />;
  }
  if (!outcome) {
    return null;
  }
  const { result, input } = outcome;
  const dismiss = <IconButton icon={X} label={`Dismiss the result for ${client.name}`} onClick={() => changes.dismiss(client.id)} />;
  if (result.problem?.code === "key_conflict") {
    return (
      <Notice tone="warning" title={result.problem.cause} actions={dismiss}>
        <div className="stack">
          The one that you do not choose is discarded.
          <div className="cluster">
            <Button small onClick={() => changes.run("clients_add", { ...input, id: client.id, key: "keep" })}>
              Keep the stored key
            </Button>
            <Button small onClick={() => changes.run("clients_add", { ...input, id: client.id, key: "replace" })}>
              Use the old entry’s key
            </Button>
          </div>
        </div>
      </Notice>
    );
  }
  return <Finished outcome={outcome} changes={changes} dismiss={dismiss} />;
}

function Waiting({ name }: { name: string }): ReactNode {
  const cancel = useAction("clients_cancel");
  const stop = (
    <Button small onClick={() => cancel.mutate({})}>
      Stop waiting
    </Button>
  );
  return (
    <Notice tone="busy" title={`Quit ${name} to go on`} actions={stop}>
      It would overwrite the change while it runs. Quit it from its tray or menu bar icon; closing its window is not enough.
    </Notice>
  );
}

function Finished({ outcome: { result }, changes, dismiss }: { outcome: Outcome; changes: Changes; dismiss: ReactNode }): ReactNode {
  const [showing, setShowing] = useState(false);
  const checked = result.tools ? `Its entry started and listed ${count(result.tools, "tool")}.` : undefined;
  const lines = [result.problem?.fix, ...(result.notes ?? []), [checked, result.restart].filter(Boolean).join(" ")];
  const actions = (
    <>
      {result.files && (
        <Button small aria-label={`Show change to ${result.name}`} onClick={() => setShowing(true)}>
          Show change
        </Button>
      )}
      {result.files && result.action !== "undone" && (
        <Button small aria-label={`Undo the change to ${result.name}`} onClick={() => changes.run("clients_undo", { id: result.id })}>
          Undo
        </Button>
      )}
      {dismiss}
    </>
  );
  return (
    <>
      <Notice tone={result.problem ? "bad" : "good"} title={result.problem?.cause ?? result.summary} actions={actions}>
        {lines.filter(Boolean).join("\n")}
      </Notice>
      {showing && (
        <Dialog wide title={`The change to ${result.name}`} onClose={() => setShowing(false)}>
          <FileChanges result={result} />
        </Dialog>
      )}
    </>
  );
}
