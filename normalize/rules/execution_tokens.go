package rules

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var executionTokens = Rule{
	Name:    "execution-tokens",
	Summary: "A job's execution token that a run has cleared, and the 409 for sending it again",
	Doc: "`start_execution_token` and `run_execution_token` start one run. Any later run clears them, a scheduler's too, and " +
		"Cloud Run refuses a token that has been used. Once Terraform has sent a token, its absence makes no diff, and no update " +
		"sends it again. With no [record](record.md), a token counts as sent if state had it before a refresh.\n\n" +
		"Still shows: a new token, which starts a run.",
	Plan:  []Step{planUsedTokens},
	Apply: []Step{leaveOutUsedTokens},
	Examples: []Example{
		{Config: `start_execution_token = "a"`, Stored: `start_execution_token = "a"`},
		{Config: `run_execution_token = "a"`, Stored: `run_execution_token = "a"`, State: `run_execution_token = "theirs"`},
		{State: `start_execution_token = "theirs"`, Shows: true},
	},
}

// isUsedToken reports whether the configured token at a path has reached the server.
func isUsedToken(c Change, at value.Path) bool {
	token := c.Config.At(at)
	return token.Exists() && !token.IsEmpty() &&
		(value.Same(token, c.State.At(at)) || c.LastWrite.DeclaredAs(at, token) || c.Clues.Earlier.Had(cloudrun.Layout, at, token))
}

func planUsedTokens(c Change) []Edit {
	var edits []Edit
	for _, at := range c.Shape.Tokens {
		if isUsedToken(c, at) && !value.Same(c.State.At(at), c.Next.At(at)) {
			edits = append(edits, c.Keep(at))
		}
	}
	return edits
}

// leaveOutUsedTokens is for a token that the job still held when it was read. A run may clear it at any moment.
func leaveOutUsedTokens(c Change) []Edit {
	var edits []Edit
	for _, at := range c.Shape.Tokens {
		if isUsedToken(c, at) && value.Same(c.Config.At(at), c.Next.At(at)) {
			edits = append(edits, cloudrun.Remove(at))
		}
	}
	return edits
}
