import { Wrench } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Card, Choices, Row, Rows, type Choice } from "../../components";
import { useAction } from "../../hub/hooks";

const profiles: Choice[] = [
  { value: "observe", title: "Observe", description: "Agents can look, and can change nothing." },
  { value: "develop", title: "Develop", description: "Agents ask you before they change anything or run code." },
  { value: "autonomous", title: "Autonomous", description: "Agents edit and run code freely. They ask before anything permanent." },
];

const ruleWords: Record<string, string> = { allow: "Always allowed", ask: "Always asks", deny: "Never allowed" };

export function Permissions({ values }: { values: Hub.settings.Values }): ReactNode {
  const change = useAction("settings_set", { done: "Permissions saved" });
  const rules = Object.entries(values.tools ?? {});
  return (
    <Card title="Permissions" description="What agents may do without asking you.">
      <Choices label="Permission profile" choices={profiles} value={values.profile} onChange={(value) => change.mutate({ key: "profile", value })} />
      {rules.length > 0 && (
        <Rows label="Rules for single tools">
          {rules.map(([tool, rule]) => (
            <Row key={tool} icon={Wrench} title={tool} detail={ruleWords[rule]}>
              <Button small onClick={() => change.mutate({ key: `tools.${tool}`, value: "default" })}>
                Remove rule
              </Button>
            </Row>
          ))}
        </Rows>
      )}
    </Card>
  );
}
