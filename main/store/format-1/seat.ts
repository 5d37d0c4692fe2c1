export const seatTables = ``;
