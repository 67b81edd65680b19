import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

import { Button } from "./Button";
import { ErrorNotice } from "./Notice";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  /** What would put something here. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className="state">
      <span className="tile">
        <Icon aria-hidden />
      </span>
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {actions && <div className="cluster">{actions}</div>}
    </div>
  );
}

export function Loading({ label = "Loading…" }: { label?: string }): ReactNode {
  return (
    <div className="state loading muted" role="status">
      <LoaderCircle className="spin" aria-hidden />
      {label}
    </div>
  );
}

/** Draws a read's loading and error states, and hands its data to the child. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children: (data: Data) => ReactNode }): ReactNode {
  if (query.isPending) {
    return <Loading />;
  }
  if (query.isError) {
    const retry = (
      <Button small busy={query.isFetching} onClick={() => void query.refetch()}>
        Try again
      </Button>
    );
    return <ErrorNotice error={query.error} actions={retry} />;
  }
  return children(query.data);
}
