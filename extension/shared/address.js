// `hearth extension` writes this file anew, with the port that Hearth is set to.
export const ADDRESS = "http://127.0.0.1:8642";
