// What the product imports in place of its three ways out. Each leads to the running seat's wires.
export const plugged = { wires: undefined };

export function WebSocket() {
  return plugged.wires.openSocket();
}
WebSocket.OPEN = 1;

export const requestJson = (url, reach) => reach.clock.wires.askServer(url, reach);
export const listRefs = (_remote, _service, _token, signal) => plugged.wires.listRefs(signal);
