// Writes src/gen, which is all that the package takes from the server: the API's types, and the code that both run.

import { cpSync, rmSync, writeFileSync } from "node:fs";

import openapiTS, { astToString } from "openapi-typescript";

for (const folder of ["dist", "src/gen"]) rmSync(folder, { recursive: true, force: true });
for (const file of ["json.ts", "random.ts"]) cpSync(`../../engines/script/driver/${file}`, `src/gen/${file}`);
const api = await openapiTS(new URL("../../service/internal/doors/gateway/openapi.json", import.meta.url));
writeFileSync("src/gen/openapi.ts", astToString(api));
