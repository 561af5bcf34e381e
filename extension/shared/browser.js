export const IS_FIREFOX = location.protocol === "moz-extension:";
