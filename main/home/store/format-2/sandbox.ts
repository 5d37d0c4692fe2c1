export const sandboxChanges = ``;
