import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { CopyButton } from '../ui/button.tsx';
import { Empty } from '../ui/status.tsx';

interface Props {
  /** Shows nothing in place of a small part. */
  quiet?: boolean;
  children: ReactNode;
}

/** A fault in one screen leaves the sidebar, the status bar and the other screens working. */
export class ErrorBoundary extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    if (this.props.quiet) return null;
    return (
      <Empty
        icon={Bug}
        title="This screen could not be drawn"
        action={<CopyButton text={error.stack ?? error.message} label="Copy the error" showLabel />}
      >
        Your seat is not affected. {error.message}
      </Empty>
    );
  }
}
