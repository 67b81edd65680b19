import type { ReactNode } from "react";

import { Button, Code, Confirm, ErrorNotice, Notice, count } from "../../components";
import { problemOf } from "../../hub/call";
import { useAction } from "../../hub/hooks";

export type Wanted = Pick<Hub.restore.Input, "id" | "goBack" | "path" | "force">;

export interface Restorer {
  restore: (wanted: Wanted) => void;
  busy: boolean;
  /** What came of the last restore, or the question that it raised. */
  outcome: ReactNode;
}

/** Restores, and asks before overwriting later work. */
export function useRestore(place: Hub.restore.Place): Restorer {
  const action = useAction("roblox_checkpoint", { ownError: true });
  const forced = useAction("roblox_checkpoint", { ownError: true });
  const restore = (wanted: Wanted): void => {
    forced.reset();
    action.mutate({ ...place.target, action: "restore", ...wanted });
  };
  const dismiss = (
    <Button
      small
      onClick={() => {
        action.reset();
        forced.reset();
      }}
    >
      Dismiss
    </Button>
  );

  const restored = (forced.data ?? action.data)?.restored;
  const problem = action.error ? problemOf(action.error) : undefined;
  const asked = action.variables;
  let outcome: ReactNode = <ErrorNotice error={forced.error ?? action.error} actions={dismiss} />;
  if (problem?.code === "later_work" && asked) {
    const { conflicts } = problem.details as { conflicts: string[] };
    outcome = (
      <Confirm title="Overwrite later work?" action="Overwrite and undo" danger onConfirm={() => forced.mutate({ ...asked, force: true })} onClose={action.reset}>
        <Code label="Later work" text={conflicts.join("\n")} />
        <p className="muted">What is overwritten is kept as a step of its own, so this can be undone too.</p>
      </Confirm>
    );
  } else if (restored) {
    const done = restored.changes === 0 ? "There was nothing to change" : `Undone, with ${count(restored.changes, "change")}`;
    outcome = (
      <Notice tone={restored.complete ? "good" : "warning"} title={restored.complete ? done : `${done}, but not everything came back`} actions={dismiss}>
        {restored.notRestored?.map((loss, index) => <p key={index}>{loss}</p>)}
      </Notice>
    );
  }
  return { restore, busy: action.isPending || forced.isPending, outcome };
}
