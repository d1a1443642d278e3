import { followRuns } from "../lib/regions.js";

followRuns();
