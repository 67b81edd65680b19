import { Stethoscope } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Card, Notice } from "../../components";
import { useAction } from "../../hub/hooks";
import { CopyReport, FindingNotice } from "./findings";

export function Doctor(): ReactNode {
  const examine = useAction("roblox_doctor");
  const problems = examine.data?.problems ?? [];
  const actions = (
    <>
      <CopyReport />
      <Button small icon={Stethoscope} busy={examine.isPending} onClick={() => examine.mutate({})}>
        Run checks
      </Button>
    </>
  );
  return (
    <Card title="Doctor" description="Tries a real call in each Studio, and checks the key and the AI clients." actions={actions}>
      {examine.data && (
        <div className="stack">
          {problems.length === 0 && <Notice tone="good" title={`${examine.data.summary}. No problem found.`} />}
          {problems.map((finding) => (
            <FindingNotice key={finding.cause} finding={finding} />
          ))}
        </div>
      )}
    </Card>
  );
}
