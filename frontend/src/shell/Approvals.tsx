import { ChevronLeft, ChevronRight, Hand } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card, count, DiffView, Facts, IconButton, Luau, Notice, placeLabel } from "../components";
import { useAnswer, useApprovals } from "../hub/approvals";
import { Question } from "./Question";

type Choice = Hub.gate.Answer["choice"];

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
          {card.question ? (
            <Question key={card.id} card={card} question={card.question} pager={pager} />
          ) : (
            <Approval key={card.id} card={card} pager={pager} />
          )}
        </section>
      )}
    </div>
  );
}

// Nothing here takes focus, and the key above drops it when the card changes, so no stray key answers one.
function Approval({ card, pager }: { card: Hub.gate.Card; pager: ReactNode }): ReactNode {
  const [reason, setReason] = useState("");
  const { ready, answer } = useAnswer(card);
  const requests = card.requests ?? [];
  const [only] = requests.length === 1 ? requests : [];
  const choice = (chosen: Choice): { disabled: boolean; onClick: () => void } => ({
    disabled: !ready,
    onClick: () => answer({ choice: chosen, reason: chosen === "deny" ? reason : undefined }),
  });
  const status = (
    <Badge tone="warning" icon={Hand}>
      Needs you
    </Badge>
  );

  return (
    <Card
      title={`${card.client} asks: ${only?.preview.summary ?? `${requests.length} steps`}`}
      description={extent(requests)}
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
      {preview.luau && <Luau label="Luau" code={preview.luau} />}
      {preview.diffs?.map((diff, index) => <DiffView key={index} {...diff} />)}
    </>
  );
}

// The preview scrolls, so this says where it all happens and how much there is to read.
function extent(requests: Hub.gate.Request[]): string {
  const places = [...new Set(requests.flatMap(({ place }) => (place ? [placeLabel(place)] : [])))];
  const lines = requests.flatMap(({ preview }) => preview.luau?.split("\n") ?? []).length;
  const texts = requests.flatMap(({ preview }) => preview.diffs ?? []).length;
  const parts = [places.length > 0 && `In ${places.join(", ")}`, lines > 0 && `${count(lines, "line")} of Luau`, texts > 1 && count(texts, "diff")];
  return parts.filter(Boolean).join(" · ");
}
