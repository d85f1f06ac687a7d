// What `--help` says around the flags.

export const ABOUT = `Reviews a change through several lenses, each a model that looks for one kind
of problem, and checks each finding against the code.

  review-deep                 review the staged changes
  review-deep --diff branch   review this branch
  review-deep ask <id> <q>    ask about a finding, or dispute it
  review-deep dismiss <id>    set a finding aside, or undo that
  review-deep doctor          check git, the config and the model
  review-deep hook install    review each commit or push, from a git hook
  review-deep mcp             serve reviews to a coding agent, over MCP
  review-deep skill           print the skill that teaches an agent to use this`;

export const EXIT_CODES = `
Exit codes:
  0    a pass, perhaps with checks for a person; or nothing to review
  1    a Block, or too many Nits
  2    wrong use or bad input
  3    the review is incomplete, with no failing findings
  4    with --provider agent: tasks are waiting for their answers
  130  interrupted

Environment:
  anthropic  ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, ANTHROPIC_BASE_URL, ANTHROPIC_WORKSPACE_ID
  bedrock    AWS_REGION, and AWS's usual credentials
  vertex     ANTHROPIC_VERTEX_PROJECT_ID, CLOUD_ML_REGION, and Google's usual credentials
  openai     OPENAI_API_KEY, OPENAI_BASE_URL
  a proxy    HTTPS_PROXY, HTTP_PROXY, NO_PROXY`;
