import { FileCode2, FolderOpen, Rewind, Undo2 } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Button, Code, Dialog, DiffView, Facts, Loaded, Notice, Row, VirtualList, moment } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";
import type { Restorer, Wanted } from "./useRestore";

interface StepProps {
  placeKey: string;
  id: string;
  restorer: Restorer;
  onClose: () => void;
}

/** What one step changed, and the ways to take it back. */
export function Step({ placeKey, id, restorer, onClose }: StepProps): ReactNode {
  const detail = useOperation("history_step", { placeKey, id }, { topics: ["history"] });
  const openCopy = useAction("roblox_open_place", { done: "The copy is open in Studio" });
  const step = detail.data;
  const restore = (wanted: Omit<Wanted, "id">): void => {
    restorer.restore({ id, ...wanted });
    onClose();
  };
  const actions = step && (
    <>
      {step.savedCopy && (
        <Button icon={FolderOpen} busy={openCopy.isPending} onClick={() => openCopy.mutate({ placeFile: step.savedCopy })}>
          Open the saved file from before
        </Button>
      )}
      <Button icon={Rewind} onClick={() => restore({ goBack: true })}>
        {step.manual ? "Go back to this" : "Go back to before this"}
      </Button>
      {step.undoable && (
        <Button variant="primary" icon={Undo2} onClick={() => restore({})}>
          Undo this step
        </Button>
      )}
    </>
  );
  return (
    <Dialog title={step?.title ?? "Step"} wide onClose={onClose} actions={actions}>
      <Loaded query={detail}>{(loaded) => <Changes placeKey={placeKey} step={loaded} onRestore={(path) => restore({ path })} />}</Loaded>
    </Dialog>
  );
}

interface ChangesProps {
  placeKey: string;
  step: Hub.restore.Detail;
  onRestore: (path: string) => void;
}

function Changes({ placeKey, step, onRestore }: ChangesProps): ReactNode {
  const scripts = step.scripts ?? [];
  const [chosen, setChosen] = useState<string>();
  const path = chosen ?? scripts[0]?.path;
  const diff = useOperation("history_diff", { placeKey, id: step.id, path }, { topics: [], enabled: path !== undefined, keepPrevious: true });
  return (
    <>
      <Facts facts={[{ label: "By", value: `${step.client}, with ${step.tool}, at ${moment(step.time)}` }]} />
      {step.losses && (
        <Notice tone="warning" title="Not all of this can be undone">
          {step.losses.join(" ")}
        </Notice>
      )}
      {step.steps && step.tool !== "roblox_edit_scripts" && <Code label="Changes" text={step.steps.join("\n")} />}
      {scripts.length > 0 && (
        <VirtualList label={step.manual ? "Scripts changed since" : "Scripts"} items={scripts} keyOf={(script) => script.change + script.path} maxHeight="180px">
          {(script) => (
            <Row icon={FileCode2} title={script.path} detail={script.movedTo ? `moved to ${script.movedTo}` : script.change}>
              <Button small variant="quiet" aria-pressed={script.path === path} aria-label={`Diff of ${script.path}`} onClick={() => setChosen(script.path)}>
                Diff
              </Button>
              <Button small aria-label={`Undo only this: ${script.path}`} onClick={() => onRestore(script.path)}>
                Undo only this
              </Button>
            </Row>
          )}
        </VirtualList>
      )}
      {path !== undefined && <Loaded query={diff}>{(texts) => <DiffView {...texts} />}</Loaded>}
    </>
  );
}
