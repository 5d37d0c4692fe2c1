export const walletChanges = ``;
