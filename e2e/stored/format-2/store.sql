PRAGMA user_version = 2;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO facts VALUES ('pubkey', '"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"');
INSERT INTO facts VALUES ('cursor:decisions', '1798371599');
INSERT INTO facts VALUES ('cursor:pool-decisions', '1798371599');
INSERT INTO facts VALUES ('cursor:wraps', '1798371599');
INSERT INTO facts VALUES ('cursor:offers', '1798371599');
INSERT INTO facts VALUES ('cursor:pool', '1798371599');
INSERT INTO facts VALUES ('cursor:verdicts', '1798371599');
INSERT INTO facts VALUES ('forgotten-until', '1797594001');
INSERT INTO facts VALUES ('name-on-relay', '"maxplayer-seller-a8819be9"');
INSERT INTO facts VALUES ('heartbeat-date', '1798371614');
INSERT INTO facts VALUES ('model_tokens', '{"day":"Sun Dec 27 2026","tokens":965,"jobs":[["maxplayer-probe-1798371595276-453461393451",71],["msn_c5fe474e241a",400],["msn_f8b50c43cfcf",494]]}');
INSERT INTO facts VALUES ('wallet.fee_owed_sats', '0');
INSERT INTO facts VALUES ('model_key:claude', '"aes-256-gcm rkGJETWfouMWXjKQMFPqpOk7FIzeLsa9KGPrctKu3zLIJ1W2btSSBgEqSFbX"');
CREATE TABLE offers (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  buyer TEXT NOT NULL,
  lane TEXT,
  title TEXT NOT NULL,
  amount INTEGER NOT NULL,
  targeted INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  deadline INTEGER NOT NULL,
  -- The message that holds a private task, until it has arrived.
  awaited_content TEXT,
  operator_choice TEXT,
  verdict TEXT NOT NULL,
  decision TEXT NOT NULL,
  -- The feedback codes already sent for it, as a JSON array.
  refusals TEXT NOT NULL DEFAULT '[]',
  -- The parsed offer, or the bare event of one that could not be parsed.
  body TEXT NOT NULL
) STRICT;
INSERT INTO offers VALUES (1, 'a10292297e83ba0edfa5ac9381cc5f376207ae09cc7a59e52359824535870bfe', '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 'v1', 'Too cheap.', 1, 1, 1798371600, 1798375200000, NULL, NULL, 'skipped', '{"code":"below_rate","sentence":"It pays 1 sat, below the rate of 100 sats."}', '["below_rate"]', '{"id":"a10292297e83ba0edfa5ac9381cc5f376207ae09cc7a59e52359824535870bfe","event":{"id":"a10292297e83ba0edfa5ac9381cc5f376207ae09cc7a59e52359824535870bfe","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371600,"kind":3401,"tags":[["i","Too cheap."],["output","text/plain"],["amount","1","sat"],["param","deadline","1798375200"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["t","maxplayer"],["v","1"]],"content":"","sig":"7777d45fc9fd00db1bc52b5280e11a8efe76ee0bd18a8e9deae9ccf1bfc5f0c332114f06163895995c3af8e7a8f675c9516e05139ac4d1cadb9089f8e5969e55"},"lane":"v1","buyer":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","target":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","amount":1,"free":false,"deadline":1798375200,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Too cheap.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (2, 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 'v1', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798371600, 1798375200000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","event":{"id":"b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371600,"kind":3401,"tags":[["i","Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests."],["output","text/plain"],["amount","100","sat"],["param","deadline","1798375200"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["t","maxplayer"],["v","1"]],"content":"","sig":"e806e3ccddd23e1373fc1fa6251ac025ff31eeea5620c80c2c57520e6baa6bb22d764faedd14ea86c87d9b21da287057c559c4602e0ea882af6bce24805c5390"},"lane":"v1","buyer":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","target":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","amount":100,"free":false,"deadline":1798375200,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (3, '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 'v2-private-targeted', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798371612, 1798375212000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","event":{"id":"87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371612,"kind":3401,"tags":[["content-id","ca0f85021ccdd3f4b860cdd02894889419c77a10aa2d3047cccd78dbbd28ea92"],["content-commitment","6ea64f6a3dd7b4517616f24969d5e91a14bb119102cb3696eed227cf2d0137d7"],["visibility","private"],["discovery","targeted"],["output","text"],["amount","100","sat"],["param","deadline","1798375212"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["t","maxplayer"],["v","2"],["job","0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"]],"content":"","sig":"d035c2b887d4d8e6f31865727d596d45bed0be9ccb45d931ae9f5e3a20a24637cd5c0749e3c2d282c09988f2b1ab51bba4d17532cb0ba890a16c7ffb751e4b28"},"lane":"v2-private-targeted","buyer":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","jobTag":"0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc","target":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","amount":100,"free":false,"deadline":1798375212,"output":"text","acceptsInline":false,"isContribution":false,"content":{"id":"ca0f85021ccdd3f4b860cdd02894889419c77a10aa2d3047cccd78dbbd28ea92","commitment":"6ea64f6a3dd7b4517616f24969d5e91a14bb119102cb3696eed227cf2d0137d7"},"envelopeBytes":1095,"brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
CREATE TABLE offer_events (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  kind INTEGER NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
INSERT INTO offer_events VALUES ('4d0cb7b93829ef728e761dda5594a1d1b4cffcf668027a50441671ebd8e5fa15', 'a10292297e83ba0edfa5ac9381cc5f376207ae09cc7a59e52359824535870bfe', 3404, 'a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd', 1798371601, '{"kind":3404,"created_at":1798371601,"tags":[["status","refusal"],["e","a10292297e83ba0edfa5ac9381cc5f376207ae09cc7a59e52359824535870bfe","","root"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["reason_code","below_rate"],["t","maxplayer"],["v","1"]],"content":"It pays 1 sat, below the rate of 100 sats.","pubkey":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","id":"4d0cb7b93829ef728e761dda5594a1d1b4cffcf668027a50441671ebd8e5fa15","sig":"982048645c43ace881e51f687437fcaf96fe79db189353d24123d751c3fa43caf56142b5efe65542c01bff2bf08f2f0b7d03a41faa2aff8faa71c51abb2cdfa3"}');
INSERT INTO offer_events VALUES ('0d16b8e3dbe3ff51062ae250e88d675860e2ad2dc01ba3892407bbbec38b823a', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 3402, 'a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd', 1798371601, '{"kind":3402,"created_at":1798371601,"tags":[["status","processing"],["e","b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","","root"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["creq","creqAp2FpeEBiNDJkYTY4MzVmMzNkMGQ5NDdkNTVkNWZiOGI5M2Y1MWIwODk1MWNkYzQ2MTdlNzAzMjYyYTljNmFkYTAwZDdlYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM4NjM1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxczIzcXZtYThhNXk0YzhyZ2dlNmQ2dXp2cDVrajZzOHQ0bXhqOWpxZHg3a2M4OHQ2c3VhaGdqZGVoYXBhZ4GCYW5iMTc="],["capabilities","node","python","rust"],["t","maxplayer"],["v","1"]],"content":"","pubkey":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","id":"0d16b8e3dbe3ff51062ae250e88d675860e2ad2dc01ba3892407bbbec38b823a","sig":"a2897e953311d4fcd3daf275986d76593ae427f65cfab233cbd54d69a6d40dbf90575ddf929f38f266b976a84bf6678c8faea1a149c9b5ab76179aa339cbfeb6"}');
INSERT INTO offer_events VALUES ('6cbd2aac570c6a02870e7460e0edf66b120b346223ad2c9c176a9ea3ebe0f82a', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 3405, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 1798371601, '{"id":"6cbd2aac570c6a02870e7460e0edf66b120b346223ad2c9c176a9ea3ebe0f82a","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371601,"kind":3405,"tags":[["status","accepted"],["e","b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","","root"],["e","0d16b8e3dbe3ff51062ae250e88d675860e2ad2dc01ba3892407bbbec38b823a"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["t","maxplayer"],["v","1"]],"content":"","sig":"35c159a683fda1715a5c22294f70f6631852afe6352754be8b0d609824e465d753d2e74953ab70acec0af8a28f7b7f51407b6bb0c6dfd985f3f4c104e46c00d4"}');
INSERT INTO offer_events VALUES ('14d68fd954f7097df96b9698aec37b4c4798a3cbaeb019de19718f4044e9ac40', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 3404, 'a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd', 1798371601, '{"kind":3404,"created_at":1798371601,"tags":[["status","progress"],["e","b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","","root"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["reason_code","other"],["t","maxplayer"],["v","1"]],"content":"Work has begun.","pubkey":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","id":"14d68fd954f7097df96b9698aec37b4c4798a3cbaeb019de19718f4044e9ac40","sig":"fa5513a3f65ec2cdfd553f01dbc4a6cb6ef6e5adde17fa009670f04de6e693e948ac46d899f19f05d16c34709908c5de2dc2ebf4a3a6d55824f78dd28799ffac"}');
INSERT INTO offer_events VALUES ('f06437f889e65165da1c398ff9c7edec56368a6da0bd5c8415e9e3815db69756', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 3403, 'a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd', 1798371607, '{"kind":3403,"created_at":1798371607,"tags":[["e","b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","","root"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["delivery","git"],["output","text/plain"],["amount","100","sat"],["job-hash","fc495b509b7e990a52dea82cfa62ef0f9eaf655c1c0e0d2e2098b4cfd57a6c8b"],["sig","seller","ed642e7d7f9f94b4a5b37445e216cecb809863c2eb94f68767722856560277d8cc11946987ef2117b7dbf2d0951e2cb824304c025a054d41010ad53c75d24b98"],["commit","8c993ff83d8e895c7aeae40bd593668730e7d8af"],["repo","http://127.0.0.1:38635/git/a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd/ma8819be9fb425707.git"],["branch","maxplayer/b42da683"],["harness","custom"],["usage_transport","side-channel"],["metadata_trust","seller-claimed"],["wall_time","2263","ms"],["tokens","400","total"],["tokens","208","input"],["tokens","192","output"],["t","maxplayer"],["v","1"]],"content":"delivery commit 8c993ff83d8e895c7aeae40bd593668730e7d8af","pubkey":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","id":"f06437f889e65165da1c398ff9c7edec56368a6da0bd5c8415e9e3815db69756","sig":"5e0b4f9500e18976fe6b2fef3604c10671b5708f59b373db2305db5efeb0cfa94cf8b2769d7fe6f98ba73469df9578fe5697f1d870457a8d43446060d55ddb1f"}');
INSERT INTO offer_events VALUES ('23c9e8dd5029c0ab4b24cb8d0d9fec06877c945dbf4b504d2bc0a6c59c57cf0a', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 3406, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 1798371610, '{"id":"23c9e8dd5029c0ab4b24cb8d0d9fec06877c945dbf4b504d2bc0a6c59c57cf0a","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371610,"kind":3406,"tags":[["status","accepted"],["e","b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","","root"],["e","0d16b8e3dbe3ff51062ae250e88d675860e2ad2dc01ba3892407bbbec38b823a"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["t","maxplayer"],["v","1"]],"content":"","sig":"8171b4c655671b805dea21a28c182555507acc372f7e71748a34788a217db49dea062bf93737ae5182624228267f6504c26b7bc56362caec108213f35d656eb4"}');
INSERT INTO offer_events VALUES ('99f7c66a5477e125a9dbd9f7cb2be7c8bd4c226c6f40ff4912fa784e5f1eff72', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 3400, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 1798371610, '{"id":"99f7c66a5477e125a9dbd9f7cb2be7c8bd4c226c6f40ff4912fa784e5f1eff72","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371610,"kind":3400,"tags":[["job-hash","fc495b509b7e990a52dea82cfa62ef0f9eaf655c1c0e0d2e2098b4cfd57a6c8b"],["amount","100","sat"],["e","b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","","root"],["e","f06437f889e65165da1c398ff9c7edec56368a6da0bd5c8415e9e3815db69756","","reply"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["mint","http://127.0.0.1:38635"],["sig","seller","ed642e7d7f9f94b4a5b37445e216cecb809863c2eb94f68767722856560277d8cc11946987ef2117b7dbf2d0951e2cb824304c025a054d41010ad53c75d24b98"],["sig","buyer","150cd0259b5c63b79da90b9f27b9c6f0d8b6418ec59f158639a5498f4ab8655d7e7e21fc6254aeabda5b4b090bbf10f7e97aa7102c114803b13304750c963265"],["creq-hash","3a35887e81ac4b0fb68c584745d76a96a6c6c671a34ae197db0c5a6b78c8228f"],["delivery_integrity_hash","8c993ff83d8e895c7aeae40bd593668730e7d8af"],["delivery_kind","fork"],["t","maxplayer"],["v","1"]],"content":"","sig":"7a36f61b206ae731c44d12ec1d2e1772ad1d913a53304cba60524e2f23363b9988c64950443a34ef2ec58bcb369c93aa1d0d5d424d319164162eee816d026804"}');
INSERT INTO offer_events VALUES ('26108a4178e4aa0512703b3ef1d04c854d766b138af1b489d271a20b923c3555', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 3402, 'a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd', 1798371612, '{"kind":3402,"created_at":1798371612,"tags":[["status","processing"],["e","87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","","root"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["creq","creqAp2FpeEA4N2Y1MjcxZWViYTdiYWIzZGNjNGU4MDk2ZjM3NjkwZTk5ZjdiY2Q1YzE1NmVlYjZmZmNlMzVhYWQ1MjExMWY0YWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM4NjM1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxczIzcXZtYThhNXk0YzhyZ2dlNmQ2dXp2cDVrajZzOHQ0bXhqOWpxZHg3a2M4OHQ2c3VhaGdqZGVoYXBhZ4GCYW5iMTc="],["session","1"],["capabilities","node","python","rust"],["content-id","e778fe66274e65a76de74afcb537613c2370f7f92c0f2400fd179641c79e50ed"],["content-commitment","02cf1b9f4b08a4996f0a0b21dd96b55c11dd53f52387f563861cd35580c46741"],["t","maxplayer"],["v","2"],["job","0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"]],"content":"","pubkey":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","id":"26108a4178e4aa0512703b3ef1d04c854d766b138af1b489d271a20b923c3555","sig":"ed99e90ed4e8a6540a62478d58347f64c62f25b810fe94c9d324e8753d424cbadca3cdaebb8ba5baac4571a5cd1c4f8ef91c5e0aee141b2a38455ae849556ac3"}');
INSERT INTO offer_events VALUES ('9fb9176f678d545abf290a829da16d329d779bac1443c5c47a896ea237e6d994', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 3405, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 1798371612, '{"id":"9fb9176f678d545abf290a829da16d329d779bac1443c5c47a896ea237e6d994","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371612,"kind":3405,"tags":[["status","accepted"],["e","87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","","root"],["e","26108a4178e4aa0512703b3ef1d04c854d766b138af1b489d271a20b923c3555"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["t","maxplayer"],["v","2"],["job","0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"]],"content":"","sig":"d5bed256063377178739e18517b748b49a68b0b0c1632c9bffd071dac0496ee2ea536f3d7032c3b114d8fc64b48eed0cf1279a6b073f4e32a0a2305aea7558fc"}');
INSERT INTO offer_events VALUES ('0c9342b5f40e4ef52c4b58c8cd83f8fc0bed1aee5e900d027536c4bd6858f1a3', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 3404, 'a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd', 1798371612, '{"kind":3404,"created_at":1798371612,"tags":[["status","progress"],["e","87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","","root"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["reason_code","other"],["t","maxplayer"],["v","2"],["job","0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"],["award","9fb9176f678d545abf290a829da16d329d779bac1443c5c47a896ea237e6d994"],["content-id","f9ec34e156839ee4cf3dac5e4f8ec186e2411e3e75a9a80c2b33c8020235283b"],["content-commitment","9ebe7edef7d75517e1a992c9fb0e86a584f3a630f1a11f58f3596bb97966fa01"]],"content":"","pubkey":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","id":"0c9342b5f40e4ef52c4b58c8cd83f8fc0bed1aee5e900d027536c4bd6858f1a3","sig":"42a1b2d2a54d4564b238b6d16a8cd6aacaaf8e06b4cf1ad8e15f275a30733e18f565edf790e7fe95d556928fb5e616826e50a015ec0021a195d4c0254d12cd02"}');
INSERT INTO offer_events VALUES ('228a6460818480f8333a02b78b40bde798f34b7d17520f0d03947bcea19b3f32', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 3403, 'a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd', 1798371617, '{"kind":3403,"created_at":1798371617,"tags":[["e","87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","","root"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["award","9fb9176f678d545abf290a829da16d329d779bac1443c5c47a896ea237e6d994"],["delivery","git"],["output","text"],["amount","100","sat"],["job-hash","4f1bb46de6242d51d4e755db4c9f7875c923aa8816b19d8a1bc8812c5eb219d2"],["sig","seller","75b887674533c676d7cbe8752d675f04c0ea51237e91bae460de80d5aaacb9e91e283046dc82ec185fff7c8b767767bd52636ee5fd4924f9f75ea8c9c445ec5a"],["commit","50f449b207397449e2270b949f6d6b286d12fe1a"],["repo","http://127.0.0.1:38635/git/02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72/0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"],["branch","refs/heads/delivery/87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4"],["metadata_trust","seller-claimed"],["wall_time","1869","ms"],["tokens","494","total"],["tokens","302","input"],["tokens","192","output"],["t","maxplayer"],["v","2"],["job","0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"]],"content":"","pubkey":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","id":"228a6460818480f8333a02b78b40bde798f34b7d17520f0d03947bcea19b3f32","sig":"a2573a91d52194e9b735ac29e095006516519fc7708b9fc8ccfdce62c5b7f82ab24647069be0e400129729145763288f9d66e7388aae35e5f6eed30ae2cc7cb1"}');
INSERT INTO offer_events VALUES ('3f04c8d75d2300a0e66224e64c24ccf90dd66a9851a51c4ecaf9a4c2b7d1a78c', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 3408, 'c29d5ff68338150cdf553869b7f08163d89f2c72a17ec55c3cb0850f70228667', 1798371618, '{"id":"3f04c8d75d2300a0e66224e64c24ccf90dd66a9851a51c4ecaf9a4c2b7d1a78c","pubkey":"c29d5ff68338150cdf553869b7f08163d89f2c72a17ec55c3cb0850f70228667","created_at":1798371618,"kind":3408,"tags":[["t","maxplayer"],["v","1"],["e","87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","","root"],["e","228a6460818480f8333a02b78b40bde798f34b7d17520f0d03947bcea19b3f32","","reply"],["visibility","private"]],"content":"{\"schema\":1,\"subject\":{\"offer\":\"87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4\",\"event\":\"228a6460818480f8333a02b78b40bde798f34b7d17520f0d03947bcea19b3f32\",\"kind\":3403,\"commit\":\"50f449b207397449e2270b949f6d6b286d12fe1a\"},\"input_sha256\":\"4ba0c531a6510bf8cd8979bb56f9ef0a4469ca5e447bce95449f5c57da32abab\",\"status\":\"ok\",\"results\":[{\"classifier\":\"execution-safety\",\"version\":\"1\",\"label\":\"safe\",\"probabilities\":{\"safe\":0.99,\"unsafe\":0.01}}],\"error_code\":null}","sig":"87e004992168f5f159c21eab9d5e137b46b2c3fe169537afbbbd933e084551714bbd224e5432803bcf5add44ec747d486bfcda7ef32ca9db2ede086094f7e50f"}');
INSERT INTO offer_events VALUES ('d76a163fa3a71bbe0ffe44ad6ea7d439ffe4150df78f6f73f0eba26c320126bd', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 3406, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 1798371618, '{"id":"d76a163fa3a71bbe0ffe44ad6ea7d439ffe4150df78f6f73f0eba26c320126bd","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371618,"kind":3406,"tags":[["status","accepted"],["e","87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","","root"],["e","26108a4178e4aa0512703b3ef1d04c854d766b138af1b489d271a20b923c3555"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["t","maxplayer"],["v","2"],["job","0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"]],"content":"","sig":"88ae3a7902cbe0c4deb64d71ee26c29a04e44d9e9daa643fd74539df2c1d89f4a3e69ea8544455f7efcae4b55dcd1362fb34e6c8c26e3254a6103d33c4299aaf"}');
INSERT INTO offer_events VALUES ('09c6cee7a5721af2ccdcfe16027c428be3030a2b4d132682254316ec53164bd1', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 3400, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 1798371618, '{"id":"09c6cee7a5721af2ccdcfe16027c428be3030a2b4d132682254316ec53164bd1","pubkey":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","created_at":1798371618,"kind":3400,"tags":[["job-hash","4f1bb46de6242d51d4e755db4c9f7875c923aa8816b19d8a1bc8812c5eb219d2"],["amount","100","sat"],["e","87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","","root"],["e","228a6460818480f8333a02b78b40bde798f34b7d17520f0d03947bcea19b3f32","","reply"],["p","02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"],["p","a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd"],["mint","http://127.0.0.1:38635"],["sig","seller","75b887674533c676d7cbe8752d675f04c0ea51237e91bae460de80d5aaacb9e91e283046dc82ec185fff7c8b767767bd52636ee5fd4924f9f75ea8c9c445ec5a"],["sig","buyer","7a68f90c15fe2de8395a2c6050919558ded37c0d97583fed4a7cc324c472ad4f9c38333d5c6e465bd5dd2a116e646891750b09afd178fc01c71c15bb8ed4b4e8"],["creq-hash","041226a91f71226438039f6977deff969bc268fbc34ea4c9cff7f9df81c620e0"],["delivery_integrity_hash","50f449b207397449e2270b949f6d6b286d12fe1a"],["delivery_kind","fork"],["t","maxplayer"],["v","2"],["job","0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc"]],"content":"","sig":"220a89803e603bf3c073986580170e2d4714319b33eee9f1a128b4713aadd9cc58bd9718910c3f9c0a6a248c2521633044b71dd85815f548a7a45b40e3fb3a5a"}');
CREATE TABLE timeline (offer_id TEXT NOT NULL, at INTEGER NOT NULL, sentence TEXT NOT NULL) STRICT;
INSERT INTO timeline VALUES ('a10292297e83ba0edfa5ac9381cc5f376207ae09cc7a59e52359824535870bfe', 1798371601406, 'It pays 1 sat, below the rate of 100 sats.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371601627, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('a10292297e83ba0edfa5ac9381cc5f376207ae09cc7a59e52359824535870bfe', 1798371601745, 'Our refusal was confirmed by the relay.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371601760, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371601796, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371602017, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371607664, 'Delivered as commit 8c993ff83d8e.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371608347, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371610995, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371611396, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1798371612287, 'Paid 100 sats.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371612669, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371612902, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371612912, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371613373, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371617119, 'Delivered as commit 50f449b20739.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371617327, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371619101, 'The reviewer found the delivery safe.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371619143, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371619314, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371620002, 'Paid 100 sats.');
CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  offer_id TEXT NOT NULL,
  purpose TEXT NOT NULL,
  event TEXT NOT NULL,
  -- The envelope to wrap for each recipient before the event goes out.
  envelope TEXT,
  expires_at INTEGER NOT NULL
) STRICT;
CREATE TABLE opened_wraps (id TEXT PRIMARY KEY, created_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO opened_wraps VALUES ('058f4b93d93ba26a2a8dd462838da219e6ed124c31dd1d1e1eb4adab31688d12', 1798371472);
INSERT INTO opened_wraps VALUES ('8db4958007040223208525b87f6ce7c9e23f93498d4b1688c02af6c3a67a0500', 1798371489);
INSERT INTO opened_wraps VALUES ('6196864621a55ce331a0e73ebef14189af951ff55983506d0f85b52859485b76', 1798371491);
INSERT INTO opened_wraps VALUES ('5f9eab31d2857a46079ddb3f304ef8edf75410d5ba22fd82513aa24783b4e6d8', 1798371499);
INSERT INTO opened_wraps VALUES ('a5f0f54b147516e4fa1583325a6ac0875533353b8bbafadd36bb078acfd00937', 1798371536);
INSERT INTO opened_wraps VALUES ('eb22e9a7f3d22d2f28791ffe2524db75f7b7fff3a669ba1487947d65f835070a', 1798371551);
CREATE TABLE early_envelopes (
  content TEXT NOT NULL,
  envelope TEXT NOT NULL,
  received_at INTEGER NOT NULL
) STRICT;
CREATE TABLE profiles (pubkey TEXT PRIMARY KEY, name TEXT, created_at INTEGER NOT NULL) STRICT;
CREATE TABLE violations (
  event_id TEXT PRIMARY KEY,
  clause TEXT NOT NULL,
  code TEXT NOT NULL,
  sentence TEXT NOT NULL,
  seen_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
CREATE TABLE missions (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  turn_id TEXT UNIQUE,
  phase TEXT NOT NULL,
  -- 1 for a failure that is not dismissed.
  on_top INTEGER NOT NULL DEFAULT 0,
  updated_at INTEGER NOT NULL,
  -- What its logs and kept files take up. 0 until measured; null while it runs and once they are gone.
  disk_bytes INTEGER,
  facts TEXT NOT NULL,
  terms TEXT NOT NULL
, offer_id TEXT) STRICT;
INSERT INTO missions VALUES ('msn_c5fe474e241a', 'market', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 'merge_wait', 0, 1798371607620, 81921, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":false,"deadline":1798375200000,"hasCheckout":false,"usage":{"wallTimeMs":2263,"inputTokens":208,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"8c993ff83d8e895c7aeae40bd593668730e7d8af","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798371604820,"endedAt":1798371605073,"artifactHash":"sha256:8dba7b00a6bc122b46c0cf5f895f2429b9121f43f7955afa4eb96c61b07ba111","excerpt":"Verification of commit 8c993ff83d8e895c7aeae40bd593668730e7d8af\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash fc495b509b7e990a52dea82cfa62ef0f9eaf655c1c0e0d2e2098b4cfd57a6c8b.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"8c993ff83d8e895c7aeae40bd593668730e7d8af","usage":{"wallTimeMs":2263,"inputTokens":208,"outputTokens":192},"reviewRisks":[]},"endedAt":1798371607620}', '{"offerId":"b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e","buyer":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","offerDeadline":1798375200000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"fc495b509b7e990a52dea82cfa62ef0f9eaf655c1c0e0d2e2098b4cfd57a6c8b","seller":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","agentId":"custom","awardedAt":1798371601,"deadline":1798375200000,"sources":{"scope":"public"},"destination":{"url":"http://127.0.0.1:38635/git/a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd/ma8819be9fb425707.git","ref":"refs/heads/maxplayer/b42da683","branch":"maxplayer/b42da683"},"confidential":false,"allowInline":false,"reviewed":false}', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e');
INSERT INTO missions VALUES ('msn_f8b50c43cfcf', 'market', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 'merge_wait', 0, 1798371617097, 0, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":true,"deadline":1798375212000,"hasCheckout":false,"usage":{"wallTimeMs":1869,"inputTokens":302,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"50f449b207397449e2270b949f6d6b286d12fe1a","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798371616047,"endedAt":1798371616190,"artifactHash":"sha256:2c226751d44de2354e46d2ca708b988af29ddaf570025993f17263f3af2b57cd","excerpt":"Verification of commit 50f449b207397449e2270b949f6d6b286d12fe1a\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 4f1bb46de6242d51d4e755db4c9f7875c923aa8816b19d8a1bc8812c5eb219d2.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"50f449b207397449e2270b949f6d6b286d12fe1a","usage":{"wallTimeMs":1869,"inputTokens":302,"outputTokens":192},"reviewRisks":[]},"endedAt":1798371617097}', '{"offerId":"87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","buyer":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","offerDeadline":1798375212000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"4f1bb46de6242d51d4e755db4c9f7875c923aa8816b19d8a1bc8812c5eb219d2","seller":"a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd","agentId":"custom","awardedAt":1798371612,"deadline":1798375212000,"sources":{"scope":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72"},"destination":{"url":"http://127.0.0.1:38635/git/02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72/0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc","ref":"refs/heads/delivery/87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4","branch":"refs/heads/delivery/87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4"},"confidential":true,"allowInline":false,"reviewed":true,"session":{"agentDeadline":1798374912000,"mayAsk":true}}', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4');
CREATE TABLE letters (
  mission_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  digest TEXT NOT NULL,
  line TEXT NOT NULL,
  PRIMARY KEY (mission_id, seq)
) STRICT;
INSERT INTO letters VALUES ('msn_c5fe474e241a', 1, '3233c80094bf9e0c8ffa3d317010241a30dd1c12b30f09ca32b309d0d13ca09e', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:40:01.807Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_c5fe474e241a","mission_seq":1,"block_id":"sb_0e97768e299b","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"judging","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-27T11:40:01.807Z","updated_at":"2026-12-27T11:40:01.807Z"}}');
INSERT INTO letters VALUES ('msn_c5fe474e241a', 2, 'cfa7a9f18d3cd85c91e85975e5ac028581de8cadf51c65a9de99a215380fcec2', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:40:02.118Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_c5fe474e241a","mission_seq":2,"prev_letter_id":"3233c80094bf","block_id":"sb_0e97768e299b","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"executing","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-27T11:40:01.807Z","updated_at":"2026-12-27T11:40:02.118Z"}}');
INSERT INTO letters VALUES ('msn_c5fe474e241a', 3, '8572115f009d577f656c568851e03a725c779734f5a19d85f7da1f581f777ca2', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:40:05.098Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_c5fe474e241a","mission_seq":3,"prev_letter_id":"cfa7a9f18d3c","block_id":"sb_0e97768e299b","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"gate","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":400,"started_at":"2026-12-27T11:40:01.807Z","updated_at":"2026-12-27T11:40:05.098Z"}}');
INSERT INTO letters VALUES ('msn_c5fe474e241a', 4, '64c87353c3293058384060741954ec5ed43fc533a2d6911bcd0124bff967ce0f', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:40:07.620Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_c5fe474e241a","mission_seq":4,"prev_letter_id":"8572115f009d","block_id":"sb_0e97768e299b","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:8dba7b00a6bc122b46c0cf5f895f2429b9121f43f7955afa4eb96c61b07ba111"},"receipt_candidate":{"block_id":"sb_0e97768e299b","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-27T11:40:04.820Z","ended_at":"2026-12-27T11:40:05.073Z","artifact_hash":"sha256:8dba7b00a6bc122b46c0cf5f895f2429b9121f43f7955afa4eb96c61b07ba111","stdout_excerpt":"Verification of commit 8c993ff83d8e895c7aeae40bd593668730e7d8af\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash fc495b509b7e990a52dea82cfa62ef0f9eaf655c1c0e0d2e2098b4cfd57a6c8b.\nok attestation: No checks are declared, and none is present.","evidence_refs":["gate://msn_c5fe474e241a","result:8c993ff83d8e895c7aeae40bd593668730e7d8af"]}},"packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":400,"started_at":"2026-12-27T11:40:01.807Z","updated_at":"2026-12-27T11:40:07.620Z"}}');
INSERT INTO letters VALUES ('msn_f8b50c43cfcf', 1, '353db8d7f4e6393fda2aa4d8ace300104782e5d29dc692e6bef99fdaf0e18938', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:40:12.914Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_f8b50c43cfcf","mission_seq":1,"block_id":"sb_474151a195cd","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"judging","tokens_total":0,"started_at":"2026-12-27T11:40:12.914Z","updated_at":"2026-12-27T11:40:12.914Z"}}');
INSERT INTO letters VALUES ('msn_f8b50c43cfcf', 2, 'c2352707b2468a39dc8a7ddb4b4eb839d31caae8fb206fed3d674983b93fcf5c', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:40:13.261Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_f8b50c43cfcf","mission_seq":2,"prev_letter_id":"353db8d7f4e6","block_id":"sb_474151a195cd","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"executing","tokens_total":0,"started_at":"2026-12-27T11:40:12.914Z","updated_at":"2026-12-27T11:40:13.261Z"}}');
INSERT INTO letters VALUES ('msn_f8b50c43cfcf', 3, 'eabb6799898143c204b45e90b8bddd0437adafa9931b90cc309f8ee966d7b193', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:40:16.211Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_f8b50c43cfcf","mission_seq":3,"prev_letter_id":"c2352707b246","block_id":"sb_474151a195cd","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"gate","tokens_total":494,"started_at":"2026-12-27T11:40:12.914Z","updated_at":"2026-12-27T11:40:16.211Z"}}');
INSERT INTO letters VALUES ('msn_f8b50c43cfcf', 4, 'bb5d2f73c272c41f47e2da15b7aca2535a3157fb7ba666946426dab89ae4a192', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:40:17.097Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_f8b50c43cfcf","mission_seq":4,"prev_letter_id":"eabb67998981","block_id":"sb_474151a195cd","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:2c226751d44de2354e46d2ca708b988af29ddaf570025993f17263f3af2b57cd"},"receipt_candidate":{"block_id":"sb_474151a195cd","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-27T11:40:16.047Z","ended_at":"2026-12-27T11:40:16.190Z","artifact_hash":"sha256:2c226751d44de2354e46d2ca708b988af29ddaf570025993f17263f3af2b57cd","evidence_refs":["gate://msn_f8b50c43cfcf","result:50f449b207397449e2270b949f6d6b286d12fe1a"]}},"tokens_total":494,"started_at":"2026-12-27T11:40:12.914Z","updated_at":"2026-12-27T11:40:17.097Z"}}');
CREATE TABLE block_versions (
  id TEXT NOT NULL,
  repository TEXT NOT NULL,
  -- 'boundary', whose value is a branch's tip, or 'contract', whose value is a gate.
  side TEXT NOT NULL,
  value TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (id, repository, side, value)
) STRICT;
CREATE TABLE mission_receipts (
  store_version INTEGER PRIMARY KEY,
  mission_id TEXT NOT NULL UNIQUE,
  receipt TEXT NOT NULL
) STRICT;
CREATE TABLE wallet_mints (
  url TEXT PRIMARY KEY,
  -- It is or was in config.toml. Any other mint is reached at a public address only.
  trusted INTEGER NOT NULL DEFAULT 0,
  -- Moves by each transfer's terms. The proofs must add up to it.
  booked_sats INTEGER NOT NULL DEFAULT 0,
  halted TEXT
) STRICT;
INSERT INTO wallet_mints VALUES ('http://127.0.0.1:38635', 1, 200, NULL);
CREATE TABLE wallet_keysets (
  mint TEXT NOT NULL,
  id TEXT NOT NULL,
  derivation TEXT NOT NULL,
  active INTEGER NOT NULL,
  fee_ppk INTEGER NOT NULL,
  expiry INTEGER,
  keys TEXT,
  restored INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (mint, id)
) STRICT;
INSERT INTO wallet_keysets VALUES ('http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 1, 0, NULL, '{"1":"0321ad35566508b42b27c85a659ffcf5115b2caa47a8728e32cf6c9453773f14ed","2":"025b8390fe1bf6b1b384196e69bc3660a369e2f21727ea45d8260b173046a10d50","4":"03b87179a33163560c30d30c18bf0563c1807b626c487377280a0e75ebd05d5e82","8":"039cc7e9254b8d0d2d540684acc8280a626156f378a51c6b2e4150e070bd4aa8df","16":"02a29675332c1dda2400c50a235fa9b2a7b4b397a58b2cac514eff218c8db23ce0","32":"036192048eadc9839a4f132ead207364acf7c5b46fd2ab2c0237f62338d8f5d7c9","64":"02ad479248dc5d8259b7a37d4dc3f25488f201a1595e31a13eae1c5bb4a9bad522","128":"0201584998fc008a5e90ec624d38f13395d212190feaa964bccfb87d130204e2cc","256":"0362b77febd2f7358253b7eb8d5cba25c0ed63a7f59dde8226a364922024e71dc8","512":"036faddf84a7a20789e94d7ac29a09f1b724d4e589ed4ccf3d9f2f0c628554ff4f","1024":"0360962c5aaad5b3975eef9449aff157795aad24882cbdec80e8426f8e4beed0fd","2048":"020777fa38845e3dce3efba081169ddb7b652e3de78e6aae4c56cf51caff14dce1","4096":"0388f54942ebd03495818095900a5efdb527be44c3db037745b59ee516ccf69bcd","8192":"026e644acda51c146039c90d6e3e9527e89e407dd72dbae7a7348420e0c53934c5","16384":"02734d1d83d1c05f175262b4dd758adadfc20f27987ee7cd71051c7a29f93a3496","32768":"0363c6c1bc3990a06cbb0ccf562cfedeef0a884d6e442a5557ec697b276c4c3792","65536":"023ed6184ca49daeefd874bdf196b23169cd740839f04cc1017636ee155487d735","131072":"036a53b0d82d3ee26e970e03bee066dc240a3835b2ed28172084d7090215cef2d5","262144":"03d2209eae3ffe6e08beadf5ea9b364f194a2a5fda3d7e077dadf87e4f8378e8e1","524288":"02e4125d77ad6286ca68b52d3ebb2537b53d0059587680f67b3cbfd1adf0b37097","1048576":"02ddd78713734733912e81635c3c365482b900b20b5f4db675b9cfcd5ba62cc109","2097152":"021f6b73951dac6bb5b243f3d936de5421c399a62aa11a8277ece20895fe9cee2e","4194304":"029033020cae15e24aff2e21e26f77b9c374ddbc8c8735b7838240f851779fa7cf","8388608":"03741aa76a95bad4e3ead74a28aecd540dc18bf94a611e820eb793b25031ea2c9a"}', 1);
CREATE TABLE wallet_counters (derivation TEXT PRIMARY KEY, next INTEGER NOT NULL) STRICT;
INSERT INTO wallet_counters VALUES ('0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 11);
CREATE TABLE wallet_proofs (
  y TEXT PRIMARY KEY,
  mint TEXT NOT NULL,
  keyset TEXT NOT NULL,
  counter INTEGER NOT NULL,
  sats INTEGER NOT NULL,
  sealed TEXT NOT NULL,
  reserved_by INTEGER
) STRICT;
INSERT INTO wallet_proofs VALUES ('0220e535b2b0a5b0d3646266652887f903e1028081454893c2fe7f4fbb83ab574f', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 0, 4, 'aes-256-gcm iKUc9bxsQlytXuJ4KZh4z0alH9jE2OhJ22KwimbkpGtUx0tK4gw4uep/RArbCiFAusVeUsNKrtEld8ekIVPlrvF8bLZvUFFbjPLrC4OR1i6vETBsUg0L94gyJSGi/Fp1cFu3lJhaxvpd4y6o6QEZpn/GBURLsV/eqPI/ZfEzb50u118vV5htWOnHenXz6tjDik869PMRnrL5FYMtmy8iDWsonrCmcsOuclGWF+dLpOnafeJKlCqpZA2zUhuPJbBNJyGdgune6LQXeD3McXC5tY8xYiFy9Ia3Zmp1mCUe7OQ7iqh1fXkQaR2RwzfvsmEKnYx0nzVd52fWL1R1Ct4/rIpFlAVI7XrPEIkW2vKIQBA7txrDQMQgbHU9YvkyeaKyr3Cjzi0oBtvlWHWbJcFkWnfPit0MHBGQGtHupckbTl7VAgsGnlk/pZTcmhbiUaAq74llJpXKAtghJ3/9q6f+mNBrL9kLK+cZoVBd7TEdcYkP+x3PlPczlN55UdLVmZEY1uMbY+9Hc1DDut7bZAcwMvf5l5fy2IHc8hwxiOY3AmKGiiyZDrsk9d+tNC/UeS7oEpdnGgV8XlBqbZTD+6L8dZD9ws6A4TgozaecPluCkTvPTmsfdzt9nTqleNSq+NxIwTVi6QM=', NULL);
INSERT INTO wallet_proofs VALUES ('02d550c7c63768c435605e542dd951ffde69eebbdca5fa9b54b149e8830406a726', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 1, 32, 'aes-256-gcm wQfpoaUvwnYvhVYXxiP6zXl8UTiRcPYEzTMaj0ZOTue53h+NWtqno5VEs5Q/SR3ntIcbvd4h8pRVlrlxTTJ8uN242zAcphUWRyBbf3+jJD+kWqb4R7gCFwv/hu+phPaqMvGH66G/MFu1wAbaacx7TN+bA1ujyMrmjTfROYed6k6yGCpXD4t8WSI0ZSJeM2Cz9m0J/HIAptIIKFufiz2xlDOkfCedPTEwiLWHZt9Ba3H+S3cDKXr89pwWgxZq0BzShFYTYh/NFLNYgQI77fLIaHd+IgBxcqaEEjrr0Dl/Eb3Z6u87uSb+RcyY5WfEW5AVNUF6Pra0wzhSkz+AnCL9R9TQtZhPb9T1SBppP69koLB08J+AkR90Wza65F76D2JWmHEpiTULScNd9IZyu/hsPTfSZGSJrM0Yb5DQHeAnUrMOjd0fX28iraCOwdoaemDeBkHqpiQE5KcKxkziQXRWcodGR84iunVO06Ce/HRpcOhqHDA4xWDrBujrQXaLy9rFuuLMjC1dxmR6F/a3I4fZuARc/JX4EyANvm2zHhi5R6gF3/Hb2SKxENCv7RB3moFWrP6UFfb/3kcYRgJeaWgoTQzhuW7Grl96/KOj5yKPm7f8fdGi8vvD0offj8iFjUp//WExhngl', NULL);
INSERT INTO wallet_proofs VALUES ('02af4d88e780db5cec4539a1b070bc3be4b4f504996703309de803766abf10b268', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 2, 64, 'aes-256-gcm iwu6bevoGgWb88PoXSNEA7K3tmSBOsWO5F15LNpal/Ar0JEYoeR27zFK0PnY4KBz+v9a6h3P9jNxXBdMc0vBtrN8HohvZDlHXg8TBmfSskftrgC+n4knsjKPwDefZ5CF5IKSWhyO1ilahxKMQMYy4GktM3YuoS/cPb7eveMxaLXDxSwXslqMcgB66X/DwMxBX/WOY5X1rx1IB5+iYbN+hdi4+Jq9jxNZ0Reqh3kjWCG5R3YIY7fL5nJv9KUvou4Oyw0QhMF3aLZ7mPIyRfcypaXKeSC6lateEysWkiHIvMJEmK7gsgekDAJIAG4GuZr3WnZIydaW6pOd4X96PfjFBHeBbBD62hWoyVGFw5ZxJkEdaQyZPhkYQ4ligoTIJuTbWo5/fs5QGZDaSMhyYJnFlUp12K6lX/69D9MPplcqLJyS9EfCk9N0Es6+omDlp6YxBoczo2byMPPAfizrqnb+Mw2/YfQTB+k/ReNBG3g9/sSs++YyoL9TVyjR5XXDrGbm6s2Em7bhrI02D1Iy877Ta5P0rN9TDHQbS3AxIKyUJjazj/YmGSkJDo1pEwEomx6BgrKyOTdXCSUdWS1bDAFhzGT51422VvRawsM+h3r/ix/kLKWPdW+MLXf+Sv6XN9DK38LhmKuq', NULL);
INSERT INTO wallet_proofs VALUES ('025f9858501598829f7c7d110486428827849078bf6b5de54b35b08e1b5b6b3e07', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 3, 4, 'aes-256-gcm QzpS3+gP+P94rDLtTlZyS9GvWqeD/y4fyFFbwgT+QxjhEeVLkw4d1x6HiaHFhXv7ijBShpSye5JLY9k45WXheG9HMHdah5j4uzsOayTsJxQ2sSVUlCePOw+KoTxbfG49r1Q4vGlAPxNhMUaW9FWM/YuN/uKXlwvsID8VVrrt+OerEUWmqGC+GV4+ttkUG78Zq2SHV2wa9cyaqBGYNK2hEFX0jXTsLBr4l0mBwdZO5q6weTbA+knwCpXb1D2oWgM+10z98ZIzwyjthnXOeRV2yzFWh0YochWFv+HDp6n8iXZrbYXS0wYOxOAIcb+HKd7vvKjqjNhcKL/vfEmS+Nq4GrDSxDVynE9c9mUOTHZd2ufpcER1+nKzLYYy5wBLRQfZw2uZ2kMmGkTJjGqzn8i+j+/Uy2nmabmKdzSaH9Y3BmrPlNWZ7eAxfiZznw94NBvRj2jEX5DiFsYI2bMnnD78Xb+jOVIdt7Noo70fGN0JOWuVekzvuyFE0TtJlSck5Z4HJlLa8TSzhnOL6VpILoXz2T1Hi+R7RxGcf7f13z5LjHJWCLaVAp06SzuBauc/eKmO9Pb/lSvUDefd4BAljYfueJIEIa1X4b+ltnSw8yymiv11BWri2fqSPn6/jQcq6WKEM6MSh/E=', NULL);
INSERT INTO wallet_proofs VALUES ('0239e3cd9b3548002b2a44824d1fd16f97837c323feafe72b3c4035a5845a5e2da', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 5, 64, 'aes-256-gcm nxkTL5izlslhZdpWDoc1Vz+nrx+A7Z4bi2hhAibfbQ1vc0CXjCPFORrWFxA6u2+wUKnaX/p9VDjSR000APZZjJM3pv61+QspK1q5YLy7ok79XUR1JlgjVKijBq6byIATCjpNEM2pnHY5R7nKO+1p8I88qDtCp/hx6WknOfqddX7dzCTHvmz42uK1olKhazNz/peB+4Q4c+kCm5QjF6UqE0HPsGsRgg92NplMvQceuOy0cfQ5l+MuPGdjEXSaMxU2bcM6ag44Vz/F7ZJUGaOujW8jHmg/8WwX2yUzLqED1+jeYQe+Szj+Ttxpv2vN7nSesHNJHn69GYf8IdNqgdwOsJtkfr7IK9CekMdKxs/wqAt3hHQXnEEN12KLKsurST2yrWlFFVl5VOXAICA4c4lODvVTJqNfHNpsiVX6uynFzoceVcrkufGmdi2IJZedTuGV6sdAMv4IEKVhC8E2B0QwzXpeBvL6xQavUbN9KhP7Gxx7Qa0Xj6qxO5oTqshw0xfZrr6r3jQwr1gb3l0g8Gu6AQG6ttiM8FSo8uxAmjbZdiHFk2v3KC8Brl1+VoLPo/jNUKgELgnMjWalPLTtpV/Cntawru4o5X9SYNHgCU9qontNgb/ABqiOE7aRwprWJgj3zympfri7', NULL);
INSERT INTO wallet_proofs VALUES ('02a3fad3482abfb7b911101a078e0e38775e5f4644391fab4699d33bf777ae605e', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 10, 16, 'aes-256-gcm w3BbilBb9OPH+8rqUX1e53X3pdhxHQ4sGWg6qJlkUUBsitaH5S594tISyLeGwKn5I0qQPsjxzBQ0cwSVP+27pMLCTLLiqhwcW+BHRf+uV+s0UXEQMJliTLHim5LHGPucM5wxR1AMp7mCOO8YAiUfm94MjSLkYvgez6aGMinahb80cvykyDyfVsZJtwtP9QEgifSUtp/OIIjbrfV1TAJo1VCaqjxM+fBCLOATN3pwqafpyjKlNeD/JLFw2bx1CA4yEDq/58Zfer4vYbeQNdfUJ7q46pxlqfuNGa1dyr6gmVAukgxZhijsSYZfweKxPa0Oba/SduKg9z/fYxs3EfEXRMEwWOij2jgTyYfh1Mxwz49QeIR8k7FSlNsnvJtEFex4C6pyme7Vb6VVzfZjcsjdrXO34ihP2FLCV3BUjuvEFFnL5tn8ucMEdTne/M+hN5ztKnLq/tM/8ZZ25LWrUnzmH80Zm2O9jpNt9ujgDutwZB+pCdt5jChBXX4JnI++gxppCTL5YYYooNKf9r/zyz8TiuLIk5IB9YEPkoIlGMh48l3u1xk/Fx+JnF6KH45X683RN/uM6siz7VP5WD72yzDPjFYYwsmeE217szYga+bNhbUbzOya08p/UODI+Elfbu6BzHiLVn2r', 3);
INSERT INTO wallet_proofs VALUES ('02f0d0f43f5222d8edac7e2a68b62b8e26936ac6bde4d94e4a31f0a3d5649c8b77', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 9, 8, 'aes-256-gcm 5flBAb1s2lN7ly3JHLKQoEM+50PV7W8PF4H8acHAoEHVx9TfEJw8YAH+GJofQ6W54rr23HgiWK2F9XxJCu2MbjjQ5QtfP56tJsIRdiZopYZvHGEVxIXmwBL/+6tvhk4hmUTUY1BK9LxMhZ6WCobeqiwAaeG4/voTxa6U8w+FKx1a8DG93Xdgky/uMvIKDxO525aR3ObjKDNC8/9ifxjU8YwMeHbaGROnRYEXwXSPgNtSvzkhcOf+QLltf4VPFqq8/kLXDgrhDzxUnoRDmmfwzkkTH2R4KlFpZv7ZZyRt7bbr959PA4p7VBch0lGNAuJhl6ZAZHKcSALSvlHD3lJT6AZH5OsaLqyqmqMZoVNVSVI+wH+NuhNizcP9DNC7V48dloOYTPogPbmQis8DwPk9aQd6V1Fs+jrDj1lvHkalv1Zvmva71hV6S/HI26TBUBjo5Cn2TdXgebVS/CiKcu4hLvry/mlJ020H79PerxTNCd/dYgGjRRSifaOzESMNjTOPmqattexEukiOrtyuQEkXXiB6h6YkNZ1EY0myls/lfCy6V1zSZoO+aE1V93VEh+7DeXocuQph/a4aAqOUsi9qrlLA9vrkL2ckv3ZpfX3COQN5TE7deYhZsAFHiG7qsNU9cXkSstc=', 3);
INSERT INTO wallet_proofs VALUES ('02286f32d66954277a4d4c638ae13379936d3968738e5d04911c8d46ab014e004d', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 8, 4, 'aes-256-gcm XOsTYRZQdpmCvLCFDUtfI/fH/ya7iMS4bJvxSxbAGQDyGuTjvHJI5t7j+Zy0BzHGd5vE+3FJ1jtSLtaKQFr2ZMKrsqUij87Q3/svNkM0R5EkZSaIMnyacms2C7VNLXW+xi0wZwIebp/sSPZPxJ7jk3TBe7w8K6sx4ZOlmure8Z1zO02DeTuYJXys8FboeKA15Vm8erui8375VNbGoJv1r9P+YwsxXQMOgaf8ZV7lRI68mpBB1h/COhqcPsGjIAqru5O3Ux6WhRZDR2ip6jJ+GEU0PRaWQxUlhpc80R0ayfQySOT1Aii8Re/SJWBxzvxMoE0or0gT8Pcs2jjfCkOcNKeetBElBChTyBSqgARaE4e5EeofxGSLv5dVT/XAnyyqbPxXlfY2RCrTEhsUUuICw1mCgc0Wvhvl3L/el4XMnFdfnYFR7trEOcJ2N3WRgjWm6nDhBKXaaiv4y3qkNsIcnTiY/u9SPt1aJJJ9etVSewmHUJTzRn3TCDNR+3gYt6TMXeEVobFw05eUTKPglCRO8HTdmvNDCTOcKTa1tGQDJcxjnJTICz4RHgI6/M0aHyBib/VPHdbokRu375/2/dcKr/PSY06s6grLlKzxpah5LYhLwv/o3ARVGq5g7QQBOvtngT17GAg=', 3);
INSERT INTO wallet_proofs VALUES ('026ce45b9b5c95ee388ab034a4c653ee21b1e0806f1f124f733451ffd46fd1eab9', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 7, 2, 'aes-256-gcm DjsGd2eIelOMbT0BIh926Y9veqc953lOxeeaWNoLyS663KdH9Z+JYPpkc63nifzkqGAqw4vNbLXKP3x4CRTO33ek+QcB/j7/Vvj3ZpDOmes+/boRJt9KdxY/xEYmo8rJfy3+bvp9F/Xjn5FkB3GN5d/pJeZGvpzmLYobSCN+tJFXJpbDJYCdHVt4qGPNSsuQwU/K2b4hlS6FrY24ylwsMdZvTkq+8mH8ZHqHwCWQnp+7n5GMJueHkiJY2VyCL1bqJ+UG9qz5u78H6PV4dJ53zXPjtMqb5+svQXiGx2a4bZNU+DoFDUnHu2yS612XpIL9shKiHv12q7y6AFzZP6pk13blaJsu6Hh5Ci3qGEeH5f1aRE+8NOEHAQNO9TY6mzDz80uZS1PUdY1VWIlBdy2Iht+PhdsmvWNmGzQc7pWv2dQVp9OK33ZpD8kbyiuZXGQcw8aKt55Yo/rO4BW3WeOtBuWz+wWlobJrFld7S9jp8MwEXcD1ru7r6MXl80XPkkVngR0MsDXciGcRmjUZ1gGXzpFlRjvG7JxCJAgut3nyiBSWkFJhvqTn+ZEJYa2uC/GUHKwD4bcECrl3aDseO/b2lB/JPlHYhoeHIygizXWHOYzt78j37U0LpxJeOVz4g7yi8rHiuHg=', 3);
INSERT INTO wallet_proofs VALUES ('0254526b65768f60f83896c21ab506a2e9f7bd0b772ed3d2210528c4c0d093bc77', 'http://127.0.0.1:38635', '0119e18564274ab9f95108b2dd7ea3efb7a6e6bcf6965b14b3b8ed684586025568', 6, 2, 'aes-256-gcm t3KF6YrjzpL/55gl3EYs9ZdlOf7wuTIv+Ilw8F08msXqDDjEltSbpzWDr6fZUTCC21uFfZW+TtWDH7+LJaJTc0Rfxa/rLn6ispJrCGb+2jakdhjIIV2SmnQLdrSEAjnLO8H+iJI0LwGNUbFPVxYFQVdC/U/le8I8l6/2LMnzkBWkxqaR3BZWs3s23aDw7bDyUIUf4hOqkUj0zRleseI0h5hFwyjDMGziwGnbZ4SO4CkqBX0dA/0OmSZijfLhCFIwJ+KrbibMVtb4anzeJwKr6yWgwaTcT9XixlettLPFB5ByhjbhswsR2sAFpow2kzcbGrDzhHISZ2bz3K1OHnQ1G36Mobk7WowsR4c4KES9vkMEo82HwbMiHZGUMzdPGPJvnMEYEcTqoHUld5w4O+vFaF7BwVESTRsEoQcI/SPZYX24KDO1jSXSA9TjGG7BtCBIIFCGtmDWTOTq1anj34g0HVuJZGrZTKmUpaYXfQn7uNZd2HE115v9N8z+RVEpPZQhTUeJkj6fM+3GiviozoDdwDNJf9sTVhYGsoMN3laG2ZlsbBJGZNdxR5reF5Lt0SBEC4ffiotznLyH111IBcMR64hnsoJYFeaAI2ysaJXsG90SfapuRU5yzNm0XLsuPMoOzpgCjgY=', NULL);
CREATE TABLE wallet_transfers (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  mint TEXT NOT NULL,
  sats INTEGER NOT NULL,
  fee_sats INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL,
  fingerprint TEXT UNIQUE,
  offer_id TEXT,
  terms TEXT NOT NULL,
  sealed TEXT,
  attempt TEXT,
  reason TEXT
) STRICT;
INSERT INTO wallet_transfers VALUES (1, 'payment', 'done', 'http://127.0.0.1:38635', 100, 0, 1798371611173, 'payment dc277a5b1a14f05573781dc127a89a4f16cc3bdeb9206f7a8a12c236f2ea46e2', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', '{"payer":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","sentAt":1798371499,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (2, 'payment', 'done', 'http://127.0.0.1:38635', 100, 0, 1798371619220, 'payment 0a4d587733ec30c05908a117e8f8301462e368b3cc11745dd70ecc22a07c5d22', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', '{"payer":"02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72","sentAt":1798371489,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (3, 'send', 'unclaimed', 'http://127.0.0.1:38635', 30, 0, 1798371620020, NULL, NULL, '{}', NULL, NULL, NULL);
CREATE TABLE wallet_credits (
  id INTEGER PRIMARY KEY,
  offer_id TEXT NOT NULL UNIQUE,
  transfer_id INTEGER NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  mint TEXT NOT NULL,
  price_sats INTEGER NOT NULL,
  mint_fee_sats INTEGER NOT NULL,
  platform_fee_sats INTEGER NOT NULL
) STRICT;
INSERT INTO wallet_credits VALUES (1, 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1, 1798371612266, 'http://127.0.0.1:38635', 100, 0, 0);
INSERT INTO wallet_credits VALUES (2, '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 2, 1798371619990, 'http://127.0.0.1:38635', 100, 0, 0);
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY,
  -- A mission's id, or a probe's marker.
  job_id TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  model TEXT,
  -- 'open' while under way, then 'counted' by the proxy, 'estimated' from sizes, or 'reported' by the agent.
  basis TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  -- What the operator pays for it. Null is unknown.
  cost_usd REAL
) STRICT;
INSERT INTO model_calls VALUES (1, 'maxplayer-probe-1798371595276-453461393451', 'custom', 1798371598659, NULL, 'reported', 35, 36, 0, 0, NULL);
INSERT INTO model_calls VALUES (2, 'msn_c5fe474e241a', 'custom', 1798371604451, NULL, 'reported', 208, 192, 0, 0, NULL);
INSERT INTO model_calls VALUES (3, 'msn_f8b50c43cfcf', 'custom', 1798371615159, NULL, 'reported', 302, 192, 0, 0, NULL);
CREATE TABLE job_costs (
  job_id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL,
  last_at INTEGER NOT NULL,
  -- The model that did most of the work.
  model TEXT,
  calls INTEGER NOT NULL,
  unpriced_calls INTEGER NOT NULL,
  estimated_calls INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  known_usd REAL NOT NULL
) STRICT;
INSERT INTO job_costs VALUES ('maxplayer-probe-1798371595276-453461393451', 'custom', 1798371598659, NULL, 1, 1, 0, 71, 0.0);
INSERT INTO job_costs VALUES ('msn_c5fe474e241a', 'custom', 1798371604451, NULL, 1, 1, 0, 400, 0.0);
INSERT INTO job_costs VALUES ('msn_f8b50c43cfcf', 'custom', 1798371615159, NULL, 1, 1, 0, 494, 0.0);
CREATE TABLE claim_estimates (
  offer_id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  task_bytes INTEGER NOT NULL,
  repository TEXT,
  -- The rate at the claim, and then at the payment.
  usd_per_btc REAL,
  outlook TEXT
) STRICT;
INSERT INTO claim_estimates VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 'new', 92, NULL, NULL, NULL);
INSERT INTO claim_estimates VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 'new', 92, NULL, NULL, NULL);
CREATE TABLE exchange_rates (day TEXT PRIMARY KEY, usd_per_btc REAL NOT NULL) STRICT;
CREATE TABLE subscription_days (
  day TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  usd REAL NOT NULL,
  PRIMARY KEY (day, agent_id)
) STRICT;
CREATE TABLE winning_claims (offer_id TEXT PRIMARY KEY, created_at INTEGER) STRICT;
CREATE TABLE turns (
  -- What its payment names, and so the wallet's offer_id: the offer's id, or later the follow-up's.
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  -- A turn that failed frees its number.
  number INTEGER NOT NULL DEFAULT 1,
  buyer TEXT NOT NULL,
  amount INTEGER NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  agent_id TEXT NOT NULL,
  creq TEXT,
  mints TEXT NOT NULL,
  destination_url TEXT NOT NULL,
  destination_ref TEXT NOT NULL,
  destination_branch TEXT NOT NULL,
  -- When the seat claimed the offer, or took up the follow-up.
  claimed_at INTEGER NOT NULL,
  award_id TEXT,
  mission_id TEXT,
  provisioned INTEGER NOT NULL DEFAULT 0,
  -- What was delivered, as JSON. Format 1 did not keep it.
  result TEXT,
  delivered_at INTEGER,
  paid_at INTEGER,
  written_off_at INTEGER
) STRICT;
INSERT INTO turns VALUES ('b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 'b42da6835f33d0d947d55d5fb8b93f51b08951cdc4617e703262a9c6ada00d7e', 1, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEBiNDJkYTY4MzVmMzNkMGQ5NDdkNTVkNWZiOGI5M2Y1MWIwODk1MWNkYzQ2MTdlNzAzMjYyYTljNmFkYTAwZDdlYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM4NjM1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxczIzcXZtYThhNXk0YzhyZ2dlNmQ2dXp2cDVrajZzOHQ0bXhqOWpxZHg3a2M4OHQ2c3VhaGdqZGVoYXBhZ4GCYW5iMTc=', '["http://127.0.0.1:38635"]', 'http://127.0.0.1:38635/git/a8819be9fb4257071a119d375c13034b4b503aebb348b2034deb60e75ea1cedd/ma8819be9fb425707.git', 'refs/heads/maxplayer/b42da683', 'maxplayer/b42da683', 1798371601627, '6cbd2aac570c6a02870e7460e0edf66b120b346223ad2c9c176a9ea3ebe0f82a', 'msn_c5fe474e241a', 0, '{"commit":"8c993ff83d8e895c7aeae40bd593668730e7d8af"}', 1798371607664, 1798371612287, NULL);
INSERT INTO turns VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', '87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1, '02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEA4N2Y1MjcxZWViYTdiYWIzZGNjNGU4MDk2ZjM3NjkwZTk5ZjdiY2Q1YzE1NmVlYjZmZmNlMzVhYWQ1MjExMWY0YWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM4NjM1YWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxczIzcXZtYThhNXk0YzhyZ2dlNmQ2dXp2cDVrajZzOHQ0bXhqOWpxZHg3a2M4OHQ2c3VhaGdqZGVoYXBhZ4GCYW5iMTc=', '["http://127.0.0.1:38635"]', 'http://127.0.0.1:38635/git/02dffca3a98a546739f3960868be6ce0582cc4e2f5a13dab8433e67f5897da72/0789534369f447ad06f78ddfb84557851b69b33a5e852861a3c0c5cb0aadd1bc', 'refs/heads/delivery/87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 'refs/heads/delivery/87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371612668, '9fb9176f678d545abf290a829da16d329d779bac1443c5c47a896ea237e6d994', 'msn_f8b50c43cfcf', 1, '{"commit":"50f449b207397449e2270b949f6d6b286d12fe1a"}', 1798371617119, 1798371620002, NULL);
CREATE TABLE sessions (
  offer_id TEXT PRIMARY KEY,
  -- When its latest turn began or ended.
  active_at INTEGER NOT NULL,
  -- Why it takes no further turn, as JSON.
  ended TEXT,
  expiry_notes INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO sessions VALUES ('87f5271eeba7bab3dcc4e8096f37690e99f7bcd5c156eeb6ffce35aad52111f4', 1798371617119, NULL, 0);
CREATE TABLE follow_ups (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- 'waiting', then 'taken' (it has a turn), 'refused' (the buyer was told) or 'dropped'.
  state TEXT NOT NULL,
  reason TEXT,
  -- The envelope that holds a private message, until it has arrived.
  awaited_content TEXT,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX offers_by_verdict ON offers (verdict, seq);
CREATE INDEX offers_by_time ON offers (created_at, amount, lane);
CREATE INDEX offers_by_content ON offers (awaited_content) WHERE awaited_content IS NOT NULL;
CREATE INDEX offer_events_by_offer ON offer_events (offer_id, kind);
CREATE INDEX offer_events_by_time ON offer_events (created_at);
CREATE INDEX timeline_by_offer ON timeline (offer_id);
CREATE INDEX opened_wraps_by_time ON opened_wraps (created_at);
CREATE INDEX early_envelopes_by_content ON early_envelopes (content);
CREATE INDEX violations_by_clause ON violations (clause, seen_at);
CREATE INDEX missions_in_order ON missions (on_top DESC, updated_at DESC, id);
CREATE INDEX missions_by_phase ON missions (phase, kind);
CREATE INDEX missions_on_disk ON missions (updated_at, disk_bytes) WHERE disk_bytes IS NOT NULL;
CREATE INDEX wallet_transfers_by_state ON wallet_transfers (state);
CREATE INDEX wallet_credits_by_time ON wallet_credits (at);
CREATE INDEX wallet_transfers_by_offer ON wallet_transfers (offer_id);
CREATE INDEX model_calls_by_job ON model_calls (job_id);
CREATE INDEX model_calls_open ON model_calls (basis) WHERE basis = 'open';
CREATE INDEX model_calls_unpriced ON model_calls (agent_id, model) WHERE cost_usd IS NULL;
CREATE INDEX model_calls_by_time ON model_calls (at);
CREATE INDEX job_costs_by_time ON job_costs (last_at);
CREATE INDEX turns_by_offer ON turns (offer_id, number);
CREATE UNIQUE INDEX turns_by_branch ON turns (destination_ref, destination_url) WHERE number = 1;
CREATE INDEX turns_by_state ON turns (state);
CREATE INDEX turns_by_buyer ON turns (buyer, state, amount);
CREATE INDEX turns_by_claim ON turns (claimed_at);
CREATE INDEX turns_by_mission ON turns (mission_id);
CREATE INDEX turns_by_delivery ON turns (delivered_at);
CREATE INDEX turns_by_payment ON turns (paid_at);
CREATE INDEX sessions_open ON sessions (active_at) WHERE ended IS NULL;
CREATE INDEX follow_ups_by_offer ON follow_ups (offer_id, created_at);
CREATE INDEX follow_ups_waiting ON follow_ups (created_at) WHERE state = 'waiting';
CREATE INDEX missions_by_offer ON missions (offer_id);
CREATE VIEW trades AS SELECT offer_id, buyer, amount, state, reason, agent_id, creq, mints, destination_url,
  destination_ref, destination_branch, claimed_at, award_id, mission_id, provisioned, delivered_at,
  paid_at, written_off_at FROM turns WHERE number = 1;
