// `hearth extension` writes this file anew, with Hearth's port or its public address.
export const ADDRESS = "http://127.0.0.1:8642";
