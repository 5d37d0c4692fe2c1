export const walletTables = ``;
