export const agentChanges = ``;
