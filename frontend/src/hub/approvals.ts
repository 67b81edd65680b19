import { useEffect, useState } from "react";

import { useAction, useOperation } from "./hooks";

// A card that appears under the pointer must not take a click that was meant for something else.
const armMs = 600;

/** The cards that wait for the person, oldest first. */
export function useApprovals(): Hub.gate.Card[] {
  return useOperation("approvals_list", {}, { topics: ["approvals"] }).data?.cards ?? [];
}

/** Answers a card. It is not ready while the card is new, nor once it has been answered. */
export function useAnswer(card: Hub.gate.Card): { ready: boolean; answer: (answer: Omit<Hub.gate.Answer, "id">) => void } {
  const [armed, setArmed] = useState(false);
  const action = useAction("approvals_answer");
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), armMs);
    return () => clearTimeout(timer);
  }, []);
  return { ready: armed && !action.isPending && !action.isSuccess, answer: (answer) => action.mutate({ id: card.id, ...answer }) };
}
