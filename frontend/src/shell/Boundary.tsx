import { Component, type ReactNode } from "react";

import { Button, ErrorNotice } from "../components";

interface BoundaryState {
  error?: unknown;
}

/** Keeps a fault in one part of the page from blanking the window, and the approvals with it. */
export class Boundary extends Component<{ children: ReactNode }, BoundaryState> {
  override state: BoundaryState = {};

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) {
      return this.props.children;
    }
    const retry = (
      <Button small onClick={() => this.setState({ error: undefined })}>
        Try again
      </Button>
    );
    return <ErrorNotice error={this.state.error} actions={retry} />;
  }
}
