import { ChevronLeft, ChevronRight, Hand } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";

import { Badge, Button, Card, Code, DiffView, Facts, IconButton, Notice } from "../components";
import { useApprovals } from "../hub/approvals";
import { useAction } from "../hub/hooks";

type Choice = Hub.gate.Answer["choice"];

// A card that appears under the pointer must not take a click that was meant for something else.
const armMs = 600;

const longerGrants: [Choice, string][] = [
  ["allowHere", "Let it work here until Studio closes"],
  ["allowAlways", "Always allow this tool"],
];

/** The requests that wait for the person, one at a time, above whichever screen is open. */
export function Approvals(): ReactNode {
  const cards = useApprovals();
  const [chosenId, choose] = useState<string>();
  const position = Math.max(0, cards.findIndex((card) => card.id === chosenId));
  const card = cards[position];
  const step = (by: number): void => choose(cards.at((position + by) % cards.length)?.id);

  const pager = cards.length > 1 && (
    <>
      <IconButton icon={ChevronLeft} label="Previous request" onClick={() => step(-1)} />
      <span className="muted">
        {position + 1} of {cards.length}
      </span>
      <IconButton icon={ChevronRight} label="Next request" onClick={() => step(1)} />
    </>
  );
  return (
    <div aria-live="polite">
      {card && (
        <section className="approvals" aria-label="Waiting approvals">
          <Approval key={card.id} card={card} pager={pager} />
        </section>
      )}
    </div>
  );
}

// Nothing here takes focus, and the key above drops it when the card changes, so no stray key answers one.
function Approval({ card, pager }: { card: Hub.gate.Card; pager: ReactNode }): ReactNode {
  const [armed, setArmed] = useState(false);
  const [reason, setReason] = useState("");
  const answer = useAction("approvals_answer");
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), armMs);
    return () => clearTimeout(timer);
  }, []);

  const requests = card.requests ?? [];
  const [only] = requests.length === 1 ? requests : [];
  const answered = answer.isPending || answer.isSuccess;
  const choice = (chosen: Choice): { disabled: boolean; onClick: () => void } => ({
    disabled: !armed || answered,
    onClick: () => answer.mutate({ id: card.id, choice: chosen, reason: chosen === "deny" ? reason : undefined }),
  });
  const status = (
    <Badge tone="warning" icon={Hand}>
      Needs you
    </Badge>
  );

  return (
    <Card
      title={`${card.client} asks: ${only?.preview.summary ?? `${requests.length} steps`}`}
      description={only?.place && `In ${placeLabel(only.place)}`}
      actions={<>{pager}{status}</>}
    >
      <div className="approval-preview stack" role="group" aria-label="What would happen" tabIndex={0}>
        {requests.map((request, index) => (
          <Preview key={index} request={request} step={only ? undefined : index + 1} />
        ))}
      </div>
      <div className="cluster approval-choices">
        <input
          className="input grow"
          aria-label="Reason for denying"
          placeholder="Reason for denying (optional)"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <Button {...choice("deny")}>Deny</Button>
        {longerGrants
          .filter(([grant]) => card.choices?.includes(grant))
          .map(([grant, label]) => (
            <Button key={grant} {...choice(grant)}>
              {label}
            </Button>
          ))}
        <Button variant="primary" {...choice("allow")}>
          Allow
        </Button>
      </div>
    </Card>
  );
}

function Preview({ request: { preview, place }, step }: { request: Hub.gate.Request; step?: number }): ReactNode {
  return (
    <>
      {step && (
        <h3>
          {step}. {preview.summary} {place && <span className="muted">in {placeLabel(place)}</span>}
        </h3>
      )}
      {preview.warning && <Notice tone="warning" title={preview.warning} />}
      {preview.facts && <Facts facts={preview.facts} />}
      {preview.luau && <Code label="Luau" text={preview.luau} />}
      {preview.diffs?.map((diff, index) => <DiffView key={index} {...diff} />)}
    </>
  );
}

function placeLabel({ studioName, placeFile, placeId }: Hub.place.Studio): string {
  const where = placeFile ?? (placeId && placeId !== "0" ? `place ${placeId}` : "not published");
  return `${studioName} (${where})`;
}
