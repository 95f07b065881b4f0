# The REST routes. They are here rather than in the .proto files, so that those
# import only well-known types and plain protoc compiles them.
type: google.api.Service
config_version: 3

http:
  rules:
    - selector: parlor.v1.CatalogService.ListGames
      get: "/v1/games"
    - selector: parlor.v1.PlayerService.IssueToken
      post: "/v1/players:issueToken"
      body: "*"
    - selector: parlor.v1.SessionService.CreateSession
      post: "/v1/sessions"
      body: "*"
    - selector: parlor.v1.SessionService.GetSession
      get: "/v1/sessions/{id}"
    - selector: parlor.v1.SessionService.ListSessions
      get: "/v1/sessions"
    - selector: parlor.v1.SessionService.WatchSessions
      get: "/v1/sessions:watch"
    - selector: parlor.v1.SessionService.JoinSession
      post: "/v1/sessions/{id}:join"
      body: "*"
    - selector: parlor.v1.SessionService.MatchSession
      post: "/v1/sessions:match"
      body: "*"
    - selector: parlor.v1.SessionService.Act
      post: "/v1/sessions/{id}:act"
      body: "*"
    - selector: parlor.v1.SessionService.BatchAct
      post: "/v1/sessions:batchAct"
      body: "*"
    - selector: parlor.v1.SessionService.WaitTurn
      get: "/v1/sessions/{id}:wait"
    - selector: parlor.v1.SessionService.WatchSession
      get: "/v1/sessions/{id}:watch"
    - selector: parlor.v1.SessionService.ListSteps
      get: "/v1/sessions/{id}/steps"
    - selector: parlor.v1.SessionService.ListActions
      get: "/v1/sessions/{id}/actions"
    - selector: parlor.v1.SessionService.GetBoard
      get: "/v1/sessions/{id}/board"
    - selector: parlor.v1.SessionService.GetText
      get: "/v1/sessions/{id}/text"
    - selector: parlor.v1.SessionService.ResignSession
      post: "/v1/sessions/{id}:resign"
      body: "*"
    - selector: parlor.v1.SessionService.AbortSession
      post: "/v1/sessions/{id}:abort"
      body: "*"
    - selector: parlor.v1.SessionService.RestartSession
      post: "/v1/sessions/{id}:restart"
      body: "*"
    - selector: parlor.v1.SessionService.ForkSession
      post: "/v1/sessions/{id}:fork"
      body: "*"
    - selector: parlor.v1.SessionService.DeleteSession
      delete: "/v1/sessions/{id}"
    - selector: parlor.v1.StandingsService.ListStandings
      get: "/v1/standings"
    - selector: parlor.v1.AnalysisService.GetHint
      get: "/v1/sessions/{id}/hint"
    - selector: parlor.v1.AnalysisService.ReviewSession
      get: "/v1/sessions/{id}/review"
    - selector: parlor.v1.AnalysisService.SolveConnectFour
      post: "/v1/connect-four:solve"
      body: "*"
    - selector: parlor.v1.AnalysisService.DrawMemoryDiagram
      post: "/v1/memory:diagram"
      body: "*"
