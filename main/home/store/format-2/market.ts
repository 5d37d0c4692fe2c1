export const marketChanges = ``;
