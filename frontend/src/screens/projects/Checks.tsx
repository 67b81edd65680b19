import { ListChecks } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Code, Confirm, Dialog, moment, Notice, Row } from "../../components";
import { useAction } from "../../hub/hooks";

type Project = Hub.overview.Project;

export function Checks({ project }: { project: Project }): ReactNode {
  const [open, setOpen] = useState(false);
  const run = useAction("roblox_validate");
  const last = project.lastValidation;
  if (!project.validationProfiles?.length) {
    return (
      <Row icon={ListChecks} title="Validation" detail="Add commands to .sidecar/project.jsonc to check what agents write.">
        <Badge tone="neutral">Not configured</Badge>
      </Row>
    );
  }
  const passed = last?.status === "passed";
  return (
    <Row icon={ListChecks} title="Validation" detail={last && `Profile ${last.profile}, ${moment(last.time)}`}>
      {last ? <Badge tone={passed ? "good" : "bad"}>{passed ? "Passed" : "Failed"}</Badge> : <Badge tone="neutral">Not run yet</Badge>}
      {last && (
        <Button small onClick={() => setOpen(true)}>
          Show output
        </Button>
      )}
      {!project.needsTrust && (
        <Button small busy={run.isPending} onClick={() => run.mutate({ project: project.dir })}>
          Run checks
        </Button>
      )}
      {open && last && <Outputs result={last} onClose={() => setOpen(false)} />}
    </Row>
  );
}

function Outputs({ result, onClose }: { result: Hub.validation.Result; onClose: () => void }): ReactNode {
  return (
    <Dialog title="Last validation" wide onClose={onClose}>
      {result.checks?.map(({ name, status, output }, index) => (
        <div key={index} className="stack">
          <div className="cluster">
            <strong>{name}</strong>
            <Badge tone={status === "passed" ? "good" : "bad"}>{status.replace("-", " ")}</Badge>
          </div>
          {output && <Code label={`Output of ${name}`} text={output} />}
        </div>
      ))}
    </Dialog>
  );
}

export function TrustNotice({ project }: { project: Project }): ReactNode {
  // What is trusted is what was shown, even if the files change while the dialog is open.
  const [shown, setShown] = useState<Hub.project.Commands>();
  const trust = useAction("projects_trust", { done: "Trusted, until the commands change" });
  const review = (
    <Button small onClick={() => setShown(project.commands)}>
      Review commands
    </Button>
  );
  return (
    <>
      <Notice tone="warning" title="This project wants to run programs" actions={review}>
        They are new, or have changed. None runs until you trust them.
      </Notice>
      {shown && (
        <Confirm
          title={`Trust the commands of ${project.name}?`}
          action="Trust commands"
          onConfirm={() => trust.mutate({ project: project.dir, digest: shown.digest })}
          onClose={() => setShown(undefined)}
        >
          <p>Agents can then run these as you, in the project’s folder.</p>
          <Code label="Commands" text={(shown.lines ?? []).join("\n")} />
        </Confirm>
      )}
    </>
  );
}
