import LemmafleetTool.Audit
import LemmafleetTool.Examples
import LemmafleetTool.Judge
import LemmafleetTool.Live

unsafe def main (arguments : List String) : IO UInt32 := do
  Lean.searchPathRef.set (System.SearchPath.parse ((← IO.getEnv "LEMMAFLEET_SEARCH_PATH").getD ""))
  match arguments with
  | ["serve"] => LemmafleetTool.serve
  | ["live"] => LemmafleetTool.Live.serve
  | ["judge"] => LemmafleetTool.Judge.serve
  | "audit" :: outputs :: modules =>
    IO.println (← LemmafleetTool.audit outputs (modules.map (·.toName))).compress
    (← IO.getStdout).flush
  | ["examples"] =>
    -- A line of its own, whatever an imported module's initializer has printed.
    IO.println s!"\n{(← LemmafleetTool.unfinishedExamples).compress}"
    (← IO.getStdout).flush
  | _ => throw <| IO.userError "usage: tool serve | tool live | tool judge | tool audit OUTPUTS MODULE... | tool examples"
  -- Returning would wait for any thread that is still checking.
  IO.Process.exit 0
