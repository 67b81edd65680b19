import { MessageCircleQuestion } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card } from "../components";
import { useAnswer } from "../hub/approvals";

interface QuestionProps {
  card: Hub.gate.Card;
  question: Hub.catalog.Question;
  pager: ReactNode;
}

/** An agent's question, with its suggested answers and room for the person's own. */
export function Question({ card, question, pager }: QuestionProps): ReactNode {
  const [text, setText] = useState("");
  const { ready, answer } = useAnswer(card);
  const status = (
    <Badge tone="warning" icon={MessageCircleQuestion}>
      Needs you
    </Badge>
  );
  return (
    <Card title={`${card.client} has a question`} actions={<>{pager}{status}</>}>
      <p className="approval-preview notice-text" role="group" aria-label="The question" tabIndex={0}>
        {question.question}
      </p>
      {question.suggestions && (
        <div className="cluster suggestions">
          {question.suggestions.map((suggestion, index) => (
            <Button key={index} disabled={!ready} onClick={() => answer({ choice: "allow", text: suggestion })}>
              {suggestion}
            </Button>
          ))}
        </div>
      )}
      <form
        className="cluster approval-choices"
        onSubmit={(event) => {
          event.preventDefault();
          answer({ choice: "allow", text });
        }}
      >
        <input className="input grow" aria-label="Your answer" placeholder="Your answer" value={text} onChange={(event) => setText(event.target.value)} />
        <Button disabled={!ready} onClick={() => answer({ choice: "deny" })}>
          Dismiss
        </Button>
        <Button type="submit" variant="primary" disabled={!ready || text.trim() === ""}>
          Send
        </Button>
      </form>
    </Card>
  );
}
