import { History, MapPin, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card, Confirm, count, IconButton, moment, Notice, Row, Rows } from "../../components";
import { useAction } from "../../hub/hooks";
import { Checks, TrustNotice } from "./Checks";
import { Conflicts } from "./Conflicts";
import { RojoRow } from "./RojoRow";
import { placesInWords } from "./words";

type Project = Hub.overview.Project;

const changesShown = 3;

export function ProjectCard({ project }: { project: Project }): ReactNode {
  const { dir, name, problem } = project;
  const rojo = project.rojo ?? [];
  const problems = [problem, ...rojo.map((file) => file.problem)].filter((each) => each !== undefined);
  return (
    <Card title={name} description={dir} actions={<Forget project={project} />}>
      {problems.map((each, index) => (
        <Notice key={index} tone="bad" title={each.cause}>
          {each.fix} Until then, agents cannot change this project’s places.
        </Notice>
      ))}
      {project.needsTrust && <TrustNotice project={project} />}
      {!problem && (
        <Rows label={`State of ${name}`}>
          <Row icon={MapPin} title={rojo.length > 0 ? "Places" : "Places (Studio only)"} detail={placesInWords(project.places)} />
          {rojo.map((file) => (
            <RojoRow key={file.server.file} dir={dir} file={file} named={rojo.length > 1} />
          ))}
          {rojo.length > 0 && problems.length === 0 && <Conflicts dir={dir} />}
          <Checks project={project} />
          {project.latestFileChanges?.slice(0, changesShown).map((change) => <ChangeRow key={change.id} change={change} />)}
        </Rows>
      )}
    </Card>
  );
}

function ChangeRow({ change }: { change: Hub.overview.Change }): ReactNode {
  const undo = useAction("roblox_restore_files", { done: "The files are as they were" });
  return (
    <Row icon={History} title={change.label} detail={`${change.client}, ${count(change.fileCount, "file")}, ${moment(change.time)}`}>
      {change.undone ? (
        <Badge tone="neutral">Undone</Badge>
      ) : (
        <Button small busy={undo.isPending} onClick={() => undo.mutate({ id: change.id })}>
          Undo
        </Button>
      )}
    </Row>
  );
}

function Forget({ project }: { project: Project }): ReactNode {
  const [asking, setAsking] = useState(false);
  const forget = useAction("projects_remove", { done: `Forgot ${project.name}` });
  return (
    <>
      <IconButton icon={Trash2} label={`Forget ${project.name}`} onClick={() => setAsking(true)} />
      {asking && (
        <Confirm title={`Forget ${project.name}?`} action="Forget project" danger onConfirm={() => forget.mutate({ dir: project.dir })} onClose={() => setAsking(false)}>
          Its files stay. Agents outside its folder can then edit its scripts in Studio, where Rojo overwrites them. It comes back when a client works in it.
        </Confirm>
      )}
    </>
  );
}
