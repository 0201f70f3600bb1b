/** No person reads an answer and replies this soon. It stands alone, because a plugin bundles all that it imports. */
export const REFLEX_MS = 3000;
