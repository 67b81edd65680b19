import { Bookmark, Boxes, Code2, FilePen, History, Undo2, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card, Empty, Loaded, Row, Switch, VirtualList, count, moment } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";
import { Step } from "./Step";
import { useRestore, type Restorer } from "./useRestore";

const icons: Record<string, LucideIcon> = { roblox_edit_scripts: FilePen, roblox_mutate: Boxes, roblox_checkpoint: Undo2 };

function isQuiet(step: Hub.restore.Entry): boolean {
  return !step.summary && !step.uncertain && !step.savedCopy;
}

export function Timeline({ place }: { place: Hub.restore.Place }): ReactNode {
  const timeline = useOperation("history_steps", { placeKey: place.key }, { topics: ["history"] });
  const mark = useAction("roblox_checkpoint", { done: "Restore point made" });
  const restorer = useRestore(place);
  const [showQuiet, setShowQuiet] = useState(false);
  const [openId, setOpenId] = useState<string>();
  const all = timeline.data?.steps ?? [];
  const quiet = all.filter(isQuiet).length;
  const steps = showQuiet ? all : all.filter((step) => !isQuiet(step));
  const markButton = (
    <Button icon={Bookmark} busy={mark.isPending} onClick={() => mark.mutate({ ...place.target, action: "create" })}>
      Make a restore point
    </Button>
  );
  return (
    <>
      {restorer.outcome}
      <Card title={place.label} actions={markButton}>
        <Loaded query={timeline}>
          {() =>
            steps.length === 0 ? (
              <Empty icon={History} title="No script or instance has changed" />
            ) : (
              <VirtualList label="Steps, newest first" items={steps} keyOf={({ id }) => id}>
                {(step) => <StepRow step={step} restorer={restorer} onOpen={() => setOpenId(step.id)} />}
              </VirtualList>
            )
          }
        </Loaded>
        {quiet > 0 && (
          <Switch label={`Show ${count(quiet, "call")} that changed no script or instance`} checked={showQuiet} onChange={setShowQuiet} />
        )}
      </Card>
      {openId && <Step placeKey={place.key} id={openId} restorer={restorer} onClose={() => setOpenId(undefined)} />}
    </>
  );
}

function StepRow({ step, restorer, onOpen }: { step: Hub.restore.Entry; restorer: Restorer; onOpen: () => void }): ReactNode {
  const detail = [step.client, moment(step.time), step.label && step.summary].filter(Boolean).join(" · ");
  return (
    <Row icon={step.manual ? Bookmark : (icons[step.tool] ?? Code2)} title={step.title} detail={detail}>
      {step.uncertain && <Badge tone="warning">Outcome unknown</Badge>}
      {step.undone && <Badge tone="neutral">Undone</Badge>}
      <Button small variant="quiet" aria-label={`Details of ${step.title}`} onClick={onOpen}>
        Details
      </Button>
      {step.undoable && (
        <Button small icon={Undo2} aria-label={`Undo ${step.title}`} busy={restorer.busy} onClick={() => restorer.restore({ id: step.id })}>
          Undo
        </Button>
      )}
    </Row>
  );
}
