import LemmafleetTool.Analogies
import LemmafleetTool.Broken
import LemmafleetTool.Commands
import LemmafleetTool.Forgotten
import LemmafleetTool.Loops
/-! The resident checker: one JSON request a line on standard input, the first of which loads a module. -/
namespace LemmafleetTool
open Lean

structure Server where
  module : Loaded
  library : Thunk Library
  sessions : IO.Ref (Std.HashMap Nat Session)

def field [FromJson α] (request : Json) (key : String) : IO α := IO.ofExcept (request.getObjValAs? α key)

def read [FromJson α] (request : Json) : IO α := IO.ofExcept (fromJson? request)

def Server.answer (server : Server) (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let module := server.module
  let session : IO Session := do
    (← server.sessions.get)[(← field request "session" : Nat)]?.getDM (throw <| IO.userError "no such session")
  let here : IO Elab.Command.State := do module.stateAt (← field request "place")
  match (← field request "op" : String) with
  | "index" => index module
  | "examples" => unsafe keepExamples module (← read request)
  | "check" => check module (← read request) cancel
  | "snippet" => snippet module (← read request) cancel
  | "change" => change module (← read request) cancel
  | "survey" => Broken.survey module (← read request)
  | "faults" => Broken.faults module (← read request) cancel
  | "find" => inScope (← here) (server.library.get.find (← read request))
  | "nearest" => inScope (← here) (server.library.get.nearest (← read request))
  | "open" =>
    let (opened, holes) ← openSession module (← read request) cancel
    let number ← field request "session"
    server.sessions.modify (·.insert number opened)
    return holes
  | "close" =>
    let number ← field request "session"
    server.sessions.modify (·.erase number)
    return .null
  | "step" => step (← session) (← read request) cancel
  | "describe" =>
    let goal ← (← session).get (← field request "goal")
    let opened ← session
    let lemmasOn (name : Name) := server.library.get.lemmasOn opened name
    return (← goal.run (describe goal.id (← field request "ownModules") lemmasOn) cancel).1
  | "relevant" =>
    let goal ← (← session).get (← field request "goal")
    return (← goal.run (server.library.get.relevant (← session) goal (← field request "limit")) cancel).1
  | "uses" =>
    let goal ← (← session).get (← field request "goal")
    return (← goal.run (server.library.get.uses (← session) goal (← field request "kind")) cancel).1
  | "analogies" =>
    let goal ← (← session).get (← field request "goal")
    return (← goal.run (server.library.get.analogies (← session) goal (← field request "limit")) cancel).1
  | "loops" =>
    let goal ← (← session).get (← field request "goal")
    return (← goal.run (loops goal.id) cancel).1
  | "statements" => inScope (← here) do
    namesWithTypes (← (← field request "names" : Array String).flatMapM fun name => do
      return ((← resolveGlobalName name.toName).map (·.1)).toArray.extract 0 1)
  | other => throw <| IO.userError s!"unknown request {other}"

unsafe def Server.start (request : LoadRequest) : IO Server := do
  enableInitializersExecution
  let module ← load request
  let library := Thunk.mk fun _ => unsafeBaseIO (Runtime.markPersistent (Library.of module.last.env))
  return { module, library, sessions := ← IO.mkRef {} }

/-- `start` is given the first request, and gives what answers the others, side by side. -/
def answerRequests (start : Json → IO (Json → IO.CancelToken → IO Json)) : IO Unit := do
  let input ← IO.getStdin
  let output ← Std.Mutex.new (← IO.getStdout)
  let reply (id : Nat) (key : String) (value : Json) : IO Unit := output.atomically do
    -- A line of its own, whatever an imported module's initializer has printed.
    (← get).putStr ("\n" ++ (Json.mkObj [("id", toJson id), (key, value)]).compress ++ "\n")
    (← get).flush
  let first ← IO.ofExcept (Json.parse (← input.getLine))
  let answer ← start first
  reply (← field first "id") "result" .null
  let running ← IO.mkRef ({} : Std.HashMap Nat IO.CancelToken)
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    let request ← IO.ofExcept (Json.parse line)
    let id ← field request "id"
    if (← field request "op") == "cancel" then
      (← running.get)[id]?.forM (·.set)
      continue
    let cancel ← IO.CancelToken.new
    running.modify (·.insert id cancel)
    discard <| IO.asTask do
      let outcome ← (answer request cancel).toBaseIO
      running.modify (·.erase id)
      match outcome with
      | .ok result => reply id "result" result
      | .error e => reply id "error" (toString e)

unsafe def serve : IO Unit := answerRequests fun first => do return (← Server.start (← read first)).answer

end LemmafleetTool
