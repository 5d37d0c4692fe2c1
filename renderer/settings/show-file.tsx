import type { InputOf } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { useRemote } from '../state/seats.ts';
import { Button } from '../ui/button.tsx';

/** Opens the file manager at one of the seat's files, if they are on this computer. */
export function ShowFile(props: { file: InputOf<'showFile'>; kind?: 'quiet'; children: string }) {
  if (useRemote()) return null;
  return (
    <Button kind={props.kind} onClick={() => ask('showFile', props.file)}>
      {props.children}
    </Button>
  );
}
