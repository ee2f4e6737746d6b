// Package e2e tests the three commands as their users run them: real processes, real git,
// the official MCP client, and a real editor. The files named harness_* are the tools for
// that, and each of the others has one topic.
package e2e
