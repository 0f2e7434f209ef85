import { Component, type ReactNode } from "react";
import { StatePage } from "./States";

interface Props {
  children: ReactNode;
  fallback?: ReactNode;
}

/** The usual cause is a room's script that an upgrade has replaced, which a reload cures. */
export class ErrorBoundary extends Component<Props, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    if (!this.state.failed) return this.props.children;
    if (this.props.fallback) return this.props.fallback;
    return (
      <StatePage icon="alert" title="This page stopped working">
        <p className="muted">Your sandboxes are kept on the server, so a reload loses nothing.</p>
        <button className="button primary" onClick={() => location.reload()}>
          Reload
        </button>
      </StatePage>
    );
  }
}
