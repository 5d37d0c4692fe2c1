// Gives an installed package a Node that is new enough. npm runs this if it allows install scripts;
// if it does not, bin/boxseat runs it at the first use.
import { installPinnedNode, isNewEnough } from './lib/node-runtime.js';

try {
  if (!isNewEnough(process.versions.node)) installPinnedNode();
} catch (error) {
  // The package still works on a newer Node, so the install does not fail.
  console.error(error instanceof Error ? error.message : error);
}
