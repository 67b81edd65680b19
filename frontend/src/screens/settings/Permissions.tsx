import { KeyRound, Wrench } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Button, Card, Choices, moment, placeLabel, Row, Rows, type Choice } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";
import { ruleWords, ToolRules } from "./ToolRules";

export const profiles: Choice[] = [
  { value: "observe", title: "Observe", description: "Agents can look, and can change nothing." },
  { value: "develop", title: "Develop", description: "Agents ask you before they change anything or run code." },
  { value: "autonomous", title: "Autonomous", description: "Agents edit and run code freely. They ask before anything permanent." },
];

export function Permissions({ values }: { values: Hub.settings.Values }): ReactNode {
  const [editing, setEditing] = useState(false);
  const change = useAction("settings_set", { done: "Permissions saved" });
  const revoke = useAction("grants_revoke", { done: "Grant ended" });
  const grants = useOperation("grants_list", {}, { topics: ["grants", "studios"] }).data?.grants ?? [];
  const rules = Object.entries(values.tools ?? {});
  return (
    <Card
      title="Permissions"
      description="What agents may do without asking you."
      actions={
        <Button icon={Wrench} onClick={() => setEditing(true)}>
          Rules for tools
        </Button>
      }
    >
      <Choices label="Permission profile" choices={profiles} value={values.profile} onChange={(value) => change.mutate({ key: "profile", value })} />
      {grants.length + rules.length > 0 && (
        <Rows label="Standing grants, and rules for single tools">
          {grants.map(({ id, client, place, givenAt }) => (
            <Row key={id} icon={KeyRound} title={`${client} works in ${placeLabel(place)}`} detail={`From ${moment(givenAt)} until that Studio closes`}>
              <Button small onClick={() => revoke.mutate({ id })}>
                End grant
              </Button>
            </Row>
          ))}
          {rules.map(([tool, rule]) => (
            <Row key={tool} icon={Wrench} title={tool} detail={ruleWords[rule]}>
              <Button small onClick={() => change.mutate({ key: `tools.${tool}`, value: "default" })}>
                Remove rule
              </Button>
            </Row>
          ))}
        </Rows>
      )}
      {editing && <ToolRules values={values} onClose={() => setEditing(false)} />}
    </Card>
  );
}
