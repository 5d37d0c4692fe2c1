import * as cashu from '@cashu/cashu-ts';
import { remembered } from './remembered.ts';

export * from '@cashu/cashu-ts';

export const createBlindSignature = remembered(cashu.createBlindSignature);
export const createDLEQProof = remembered(cashu.createDLEQProof);
export const getPubKeyFromPrivKey = remembered(cashu.getPubKeyFromPrivKey);
export const hashToCurve = remembered(cashu.hashToCurve);
export const isP2PKSpendAuthorised = remembered(cashu.isP2PKSpendAuthorised);
export const pointFromHex = remembered(cashu.pointFromHex);
export const signP2PKProofs = remembered(cashu.signP2PKProofs);

const { OutputData } = cashu;
OutputData.createSingleDeterministicData = remembered(
  OutputData.createSingleDeterministicData.bind(OutputData),
);
// oxlint-disable-next-line typescript/unbound-method -- `remembered` passes `this` on
OutputData.prototype.toProof = remembered(OutputData.prototype.toProof, function (signature) {
  return [this.blindedMessage, signature];
});
