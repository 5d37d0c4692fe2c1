PRAGMA user_version = 2;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO facts VALUES ('pubkey', '"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"');
INSERT INTO facts VALUES ('heartbeat-date', '1798369551');
INSERT INTO facts VALUES ('cursor:decisions', '1798369551');
INSERT INTO facts VALUES ('cursor:pool-decisions', '1798369551');
INSERT INTO facts VALUES ('cursor:wraps', '1798369551');
INSERT INTO facts VALUES ('cursor:offers', '1798369551');
INSERT INTO facts VALUES ('cursor:pool', '1798369551');
INSERT INTO facts VALUES ('cursor:verdicts', '1798369551');
INSERT INTO facts VALUES ('forgotten-until', '1797591953');
INSERT INTO facts VALUES ('model_tokens', '{"day":"Sun Dec 27 2026","tokens":860,"jobs":[["maxplayer-probe-1798369549247-1066228244471",71],["msn_6a3cd0b3573f",383],["msn_1ff54f8d5b19",406]]}');
INSERT INTO facts VALUES ('wallet.fee_owed_sats', '0');
INSERT INTO facts VALUES ('model_key:claude', '"aes-256-gcm 42IfbdXtIcMW46etNh/JaOvLybor+D0Pzu+RSouUyNlZ6fMGr2JCKyFbDNTF"');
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
INSERT INTO offers VALUES (1, 'a7aa06ff487c7b53b3d6b9a57ae3496941590a18a7d1c099ca974de9f3ddb235', 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 'v1', 'Too cheap.', 1, 1, 1798369551, 1798373151000, NULL, NULL, 'skipped', '{"code":"below_rate","sentence":"It pays 1 sat, below the rate of 100 sats."}', '["below_rate"]', '{"id":"a7aa06ff487c7b53b3d6b9a57ae3496941590a18a7d1c099ca974de9f3ddb235","event":{"id":"a7aa06ff487c7b53b3d6b9a57ae3496941590a18a7d1c099ca974de9f3ddb235","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369551,"kind":3401,"tags":[["i","Too cheap."],["output","text/plain"],["amount","1","sat"],["param","deadline","1798373151"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["t","maxplayer"],["v","1"]],"content":"","sig":"6efd638c4e91e41b958b1901664c3f7c40d6b74e166db26a51df415ef0d1b5831049a9594dc10e6ae1e8b109f29eb652710cf978a9fc954650e3ee500fe313b4"},"lane":"v1","buyer":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","target":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","amount":1,"free":false,"deadline":1798373151,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Too cheap.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (2, 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 'v1', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798369551, 1798373151000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","event":{"id":"e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369551,"kind":3401,"tags":[["i","Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests."],["output","text/plain"],["amount","100","sat"],["param","deadline","1798373151"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["t","maxplayer"],["v","1"]],"content":"","sig":"18409f8f343b71b57776465e28dc03e0262739968dcaa50c481ec0b33260f1a01fc463529faad42d4b92361ea6cce5c7573a604f37ddb2ef2e0637c46ade0cf5"},"lane":"v1","buyer":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","target":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","amount":100,"free":false,"deadline":1798373151,"output":"text/plain","acceptsInline":false,"isContribution":false,"brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
INSERT INTO offers VALUES (3, 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 'v2-private-targeted', 'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.', 100, 1, 1798369553, 1798373153000, NULL, NULL, 'claimed', '{"code":"claimed","sentence":"Claimed, for the agent \"custom\"."}', '[]', '{"id":"d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","event":{"id":"d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369553,"kind":3401,"tags":[["content-id","c5c796256fd86e9620280f19eef5c00c1f2fe734be9cc17d99f37def778505ae"],["content-commitment","53c3439c322685725517dc95d44ade7945bd24455d1b6d075deab4ee0d8a4030"],["visibility","private"],["discovery","targeted"],["output","text"],["amount","100","sat"],["param","deadline","1798373153"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["t","maxplayer"],["v","2"],["job","3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"]],"content":"","sig":"0802391aa0118a966b595e39d6d338bca31fae2c6495344a1f8fb3f5b76db9ac5dc01a942b7a9dc889610c8307757828e95b452748913b0069451f946aac8f83"},"lane":"v2-private-targeted","buyer":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","jobTag":"3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063","target":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","amount":100,"free":false,"deadline":1798373153,"output":"text","acceptsInline":false,"isContribution":false,"content":{"id":"c5c796256fd86e9620280f19eef5c00c1f2fe734be9cc17d99f37def778505ae","commitment":"53c3439c322685725517dc95d44ade7945bd24455d1b6d075deab4ee0d8a4030"},"envelopeBytes":1095,"brief":{"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","wants":{"capabilities":[]},"inputs":[]}}');
CREATE TABLE trades (
  offer_id TEXT PRIMARY KEY,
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
  claimed_at INTEGER NOT NULL,
  award_id TEXT,
  mission_id TEXT,
  provisioned INTEGER NOT NULL DEFAULT 0,
  model_cost_usd REAL,
  delivered_at INTEGER,
  paid_at INTEGER, written_off_at INTEGER,
  UNIQUE (destination_ref, destination_url)
) STRICT;
INSERT INTO trades VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEBlNzgwYTAwM2U5M2YyOGEzNDU4NGU4YzZmYzQ2YzNkNWI0MjZmNjg1ZGZiYmVhYmMwNzcxODU3NmZhYTFmMWNiYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM5MjMxYWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3QzYzdsNXU1czMzZDR0eHNreHh4eDZkOG11OXVmZjZ1NXV3eTNxcTlkdDljaGN3NHN4cnFscmUybnphZ4GCYW5iMTc=', '["http://127.0.0.1:39231"]', 'http://127.0.0.1:39231/git/b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c/mb8e3dfa72908c5b5.git', 'refs/heads/maxplayer/e780a003', 'maxplayer/e780a003', 1798369552037, 'd0286f64042aa27afaf07598e723e4cd65046bbe6653c4fcf73a3410119df3d1', 'msn_6a3cd0b3573f', 0, NULL, 1798369552856, 1798369553399, NULL);
INSERT INTO trades VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 100, 'paid', '{"code":"paid","sentence":"Paid 100 sats."}', 'custom', 'creqAp2FpeEBkMzNjMDZlNzRlMDczMmMwY2M1Y2JjOWQ3ZTkwODRhYTg3MmZmZThjZTBiOTVkZjMxNTlmOGI0OGNlZTdhMTQ0YWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM5MjMxYWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3QzYzdsNXU1czMzZDR0eHNreHh4eDZkOG11OXVmZjZ1NXV3eTNxcTlkdDljaGN3NHN4cnFscmUybnphZ4GCYW5iMTc=', '["http://127.0.0.1:39231"]', 'http://127.0.0.1:39231/git/fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629/3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063', 'refs/heads/delivery/d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 'refs/heads/delivery/d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369553480, '3b51deb2a142f87d072e9868f00ec31d434ae02b5f83ce58ec01dff7deca8f5f', 'msn_1ff54f8d5b19', 1, NULL, 1798369554232, 1798369554778, NULL);
CREATE TABLE offer_events (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  kind INTEGER NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
INSERT INTO offer_events VALUES ('3b2b80ccf29635d3dcdec6a495fa34dc2b14a8bd1a78a9b9610dfa247dee86a0', 'a7aa06ff487c7b53b3d6b9a57ae3496941590a18a7d1c099ca974de9f3ddb235', 3404, 'b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c', 1798369552, '{"kind":3404,"created_at":1798369552,"tags":[["status","refusal"],["e","a7aa06ff487c7b53b3d6b9a57ae3496941590a18a7d1c099ca974de9f3ddb235","","root"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["reason_code","below_rate"],["t","maxplayer"],["v","1"]],"content":"It pays 1 sat, below the rate of 100 sats.","pubkey":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","id":"3b2b80ccf29635d3dcdec6a495fa34dc2b14a8bd1a78a9b9610dfa247dee86a0","sig":"a00b59791e77b7fda62c7b986302888f76c572885b963a15e8e145fc89030d683ff33fc013aec7793d8f62bab4da724c2f205a9c80080b7b7f9180c0982a49fa"}');
INSERT INTO offer_events VALUES ('989572d42a6f571d74d9bd4c46a413d4469a13231b48e669c4f8de24a326bb5f', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 3402, 'b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c', 1798369552, '{"kind":3402,"created_at":1798369552,"tags":[["status","processing"],["e","e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","","root"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["creq","creqAp2FpeEBlNzgwYTAwM2U5M2YyOGEzNDU4NGU4YzZmYzQ2YzNkNWI0MjZmNjg1ZGZiYmVhYmMwNzcxODU3NmZhYTFmMWNiYWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM5MjMxYWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3QzYzdsNXU1czMzZDR0eHNreHh4eDZkOG11OXVmZjZ1NXV3eTNxcTlkdDljaGN3NHN4cnFscmUybnphZ4GCYW5iMTc="],["capabilities","node","python","rust"],["t","maxplayer"],["v","1"]],"content":"","pubkey":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","id":"989572d42a6f571d74d9bd4c46a413d4469a13231b48e669c4f8de24a326bb5f","sig":"5be0d90d71e488d5046035fac92a234de764a07b0ba925ee3426bc1c049048a10de7d28b265c75019b13ce3043644fb517b10ae40de65468a6a46a0f76ba1828"}');
INSERT INTO offer_events VALUES ('d0286f64042aa27afaf07598e723e4cd65046bbe6653c4fcf73a3410119df3d1', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 3405, 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 1798369552, '{"id":"d0286f64042aa27afaf07598e723e4cd65046bbe6653c4fcf73a3410119df3d1","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369552,"kind":3405,"tags":[["status","accepted"],["e","e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","","root"],["e","989572d42a6f571d74d9bd4c46a413d4469a13231b48e669c4f8de24a326bb5f"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["t","maxplayer"],["v","1"]],"content":"","sig":"d4c9c6cd055204537c9d8d2a92deb5724567359e9a17129bd522e1b2b9e8b5b432d8f9e51835eeb1f5f5f76b0c8e93ced96e682f29221bc72cf655c050c02c92"}');
INSERT INTO offer_events VALUES ('9b32a04b202990ae9948a39631b73790587cb0f147d9f861f0d9b3ab2227b243', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 3404, 'b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c', 1798369552, '{"kind":3404,"created_at":1798369552,"tags":[["status","progress"],["e","e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","","root"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["reason_code","other"],["t","maxplayer"],["v","1"]],"content":"Work has begun.","pubkey":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","id":"9b32a04b202990ae9948a39631b73790587cb0f147d9f861f0d9b3ab2227b243","sig":"7df9bf701550a7d5afdf4faa02244990f83cadfd17937340b89c12846976e716f364463ca27c46cc85e598a0844243ece8c477716ee57e8bb5b822fa5a802444"}');
INSERT INTO offer_events VALUES ('13dd9d23a963ffa813f68f6b13c19fba1726f7c08d70c18e64d3f57ab3022722', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 3403, 'b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c', 1798369552, '{"kind":3403,"created_at":1798369552,"tags":[["e","e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","","root"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["delivery","git"],["output","text/plain"],["amount","100","sat"],["job-hash","97f22e769f80a46357603d3be046a81b45dbb8a20201c077d9d24bbad5ed3b65"],["sig","seller","7a8f467bd974fc2dc66ef38d87da35477a2ec75755020b901a9e6a45ae7c6b026472e91ac68ee093086ac0fc3ef0a7618cc8b34a8a33dbcfa918cb500597b578"],["commit","f5eb64300ee6ce0313eccd6448e33164ab0d6f3b"],["repo","http://127.0.0.1:39231/git/b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c/mb8e3dfa72908c5b5.git"],["branch","maxplayer/e780a003"],["harness","custom"],["usage_transport","side-channel"],["metadata_trust","seller-claimed"],["wall_time","372","ms"],["tokens","383","total"],["tokens","191","input"],["tokens","192","output"],["t","maxplayer"],["v","1"]],"content":"delivery commit f5eb64300ee6ce0313eccd6448e33164ab0d6f3b","pubkey":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","id":"13dd9d23a963ffa813f68f6b13c19fba1726f7c08d70c18e64d3f57ab3022722","sig":"8f0149e731e556e30a6c7630e3b17c993d398bf1e2367307c95d7dcbfb63df78b5d62e5e51cc33be0c3d0552ca7134007d4ae9d736004f3bc9b759dec4afc0c3"}');
INSERT INTO offer_events VALUES ('d1e76031a2f223231fed1d6df01d978bfd6500a6a2c35cc2d65fd658057fd9fb', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 3406, 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 1798369553, '{"id":"d1e76031a2f223231fed1d6df01d978bfd6500a6a2c35cc2d65fd658057fd9fb","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369553,"kind":3406,"tags":[["status","accepted"],["e","e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","","root"],["e","989572d42a6f571d74d9bd4c46a413d4469a13231b48e669c4f8de24a326bb5f"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["t","maxplayer"],["v","1"]],"content":"","sig":"90035b91770cfc037f186a5bb19125674eced1f0bbc6333413d22fde0e6fea6375278e46f2698caf5fd6ce0e77dd0f3e110ff3f7b918a48fc256023c0b464bd6"}');
INSERT INTO offer_events VALUES ('6cd0ef14a0e16929800816ac9e6ab98f389cae5ceb965d3d35c258280b9ab474', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 3400, 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 1798369553, '{"id":"6cd0ef14a0e16929800816ac9e6ab98f389cae5ceb965d3d35c258280b9ab474","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369553,"kind":3400,"tags":[["job-hash","97f22e769f80a46357603d3be046a81b45dbb8a20201c077d9d24bbad5ed3b65"],["amount","100","sat"],["e","e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","","root"],["e","13dd9d23a963ffa813f68f6b13c19fba1726f7c08d70c18e64d3f57ab3022722","","reply"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["mint","http://127.0.0.1:39231"],["sig","seller","7a8f467bd974fc2dc66ef38d87da35477a2ec75755020b901a9e6a45ae7c6b026472e91ac68ee093086ac0fc3ef0a7618cc8b34a8a33dbcfa918cb500597b578"],["sig","buyer","e02ae9d62a0e2878e5740f1094d873ab98fd6f3f414d996955a2c94b63520cfbc241a3783e4c91538ca57887a7717c75a73b8b0d026a84bf2f71c546edb9f7b5"],["creq-hash","85a058a66641be467cab2aad320ac6ea0229160b07f64865a295dde17da6204b"],["delivery_integrity_hash","f5eb64300ee6ce0313eccd6448e33164ab0d6f3b"],["delivery_kind","fork"],["t","maxplayer"],["v","1"]],"content":"","sig":"d573a0aea919fc00d3c60b061e04df7067b508dbbf97104d0c8b2d7e37d72dca6de495972a9a584e6036e503d8724b8c13dcab73f70406cb23f8bfb75d89b563"}');
INSERT INTO offer_events VALUES ('9d9e05f6ce19fae74daac8b42f3d0c916ab5a122e0cb64be524af4cc8e5d5d90', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 3402, 'b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c', 1798369553, '{"kind":3402,"created_at":1798369553,"tags":[["status","processing"],["e","d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","","root"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["creq","creqAp2FpeEBkMzNjMDZlNzRlMDczMmMwY2M1Y2JjOWQ3ZTkwODRhYTg3MmZmZThjZTBiOTVkZjMxNTlmOGI0OGNlZTdhMTQ0YWEYZGF1Y3NhdGFz9WFtgXZodHRwOi8vMTI3LjAuMC4xOjM5MjMxYWT2YXSBo2F0ZW5vc3RyYWF4Rm5wcm9maWxlMXFxc3QzYzdsNXU1czMzZDR0eHNreHh4eDZkOG11OXVmZjZ1NXV3eTNxcTlkdDljaGN3NHN4cnFscmUybnphZ4GCYW5iMTc="],["capabilities","node","python","rust"],["content-id","986f4939adbc845ee646a34bb366fef6547eb71cd72d7d973ecc19769fdbf2d7"],["content-commitment","1e15133f24edbef39d60826eef973654ccf3304e228ee55b5695225f3c63fda6"],["t","maxplayer"],["v","2"],["job","3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"]],"content":"","pubkey":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","id":"9d9e05f6ce19fae74daac8b42f3d0c916ab5a122e0cb64be524af4cc8e5d5d90","sig":"8ebd5de2289f8b5a44a35f3c5d3e39cd455913fd0fd272fd9134c00330574223bf153ecdefb7c25370e56516059fdb3185d19c85eb5d5150aca9010f73700bf2"}');
INSERT INTO offer_events VALUES ('3b51deb2a142f87d072e9868f00ec31d434ae02b5f83ce58ec01dff7deca8f5f', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 3405, 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 1798369553, '{"id":"3b51deb2a142f87d072e9868f00ec31d434ae02b5f83ce58ec01dff7deca8f5f","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369553,"kind":3405,"tags":[["status","accepted"],["e","d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","","root"],["e","9d9e05f6ce19fae74daac8b42f3d0c916ab5a122e0cb64be524af4cc8e5d5d90"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["t","maxplayer"],["v","2"],["job","3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"]],"content":"","sig":"9ec0d2f3a7cd5d7ee6c50a2fadded8e6b8ebd04d176b191532247496c6a9a8b3630084290d5b26952a2bb2056541ccdbb34cf75ef9ffd4ab651c4fe149b6ffb8"}');
INSERT INTO offer_events VALUES ('15cf5a1883c389e8508d19a3e812675bed793dde80b2a98fb97fe4423b541dbf', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 3404, 'b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c', 1798369553, '{"kind":3404,"created_at":1798369553,"tags":[["status","progress"],["e","d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","","root"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["reason_code","other"],["t","maxplayer"],["v","2"],["job","3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"],["award","3b51deb2a142f87d072e9868f00ec31d434ae02b5f83ce58ec01dff7deca8f5f"],["content-id","62afec4a9608dd643462f6736a427512b82e5074aa107095524123b0fffeedba"],["content-commitment","c088a70bebbbdfcb994d5028c5acb451eca9a3f7716169fc7ff5f468e7b98d66"]],"content":"","pubkey":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","id":"15cf5a1883c389e8508d19a3e812675bed793dde80b2a98fb97fe4423b541dbf","sig":"586023557c38156f518380453b233486a016ededc00f0750f2a2a3a5664e8d2f4702cd756a73a5b3f0fef3d96b91432ecbb336cec75508e2e236eab280cb0410"}');
INSERT INTO offer_events VALUES ('de99e0f284d8f81e182cb16f88ff727fcdce40572e030c34978756267c58a7a7', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 3403, 'b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c', 1798369554, '{"kind":3403,"created_at":1798369554,"tags":[["e","d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","","root"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["award","3b51deb2a142f87d072e9868f00ec31d434ae02b5f83ce58ec01dff7deca8f5f"],["delivery","git"],["output","text"],["amount","100","sat"],["job-hash","66f89e65f660f368b615e32d224d05d9fc680c81d840ecbf02000005313426f7"],["sig","seller","be87da364f7d95eed0b956f1c406e1a7e163835b29ca893f6cf20271b41ecd8c664f7a176a5ca6cff1515b918d699830e84a1c7c40df24e8920bdee76b34fe8f"],["commit","1ac31cff1b48471678142ee12df0889bd234f545"],["repo","http://127.0.0.1:39231/git/fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629/3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"],["branch","refs/heads/delivery/d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144"],["metadata_trust","seller-claimed"],["wall_time","408","ms"],["tokens","406","total"],["tokens","214","input"],["tokens","192","output"],["t","maxplayer"],["v","2"],["job","3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"]],"content":"","pubkey":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","id":"de99e0f284d8f81e182cb16f88ff727fcdce40572e030c34978756267c58a7a7","sig":"9a0ab51f4dd67e8377489380f2f0614183a988f379d0cec244a3797cb4a7e0d31943a8e272d4206da0bd76123c79376663954a11a1ca6beb481599c834d04bb3"}');
INSERT INTO offer_events VALUES ('544ab88dc559523e637c657a6e960328d67495e9746d1fb9b4b212eb4543337f', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 3408, 'cba98976328966e03d1fe685b3422ffdd2330977bf91ae7fb4067f214d56ab56', 1798369554, '{"id":"544ab88dc559523e637c657a6e960328d67495e9746d1fb9b4b212eb4543337f","pubkey":"cba98976328966e03d1fe685b3422ffdd2330977bf91ae7fb4067f214d56ab56","created_at":1798369554,"kind":3408,"tags":[["t","maxplayer"],["v","1"],["e","d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","","root"],["e","de99e0f284d8f81e182cb16f88ff727fcdce40572e030c34978756267c58a7a7","","reply"],["visibility","private"]],"content":"{\"schema\":1,\"subject\":{\"offer\":\"d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144\",\"event\":\"de99e0f284d8f81e182cb16f88ff727fcdce40572e030c34978756267c58a7a7\",\"kind\":3403,\"commit\":\"1ac31cff1b48471678142ee12df0889bd234f545\"},\"input_sha256\":\"71ea14c3a6cc27d07bb116f32304a3503bdab52c75b18181696a16b7fcff4f9c\",\"status\":\"ok\",\"results\":[{\"classifier\":\"execution-safety\",\"version\":\"1\",\"label\":\"safe\",\"probabilities\":{\"safe\":0.99,\"unsafe\":0.01}}],\"error_code\":null}","sig":"1335581c50970d1669201fc9754677e4c3939b240ce9f4366e66cb5a71dc5f0a735992f05e2cee177476ea7f928bbefcd789b4ce54429a1914cf5e8d5ea7ca03"}');
INSERT INTO offer_events VALUES ('f8220e9d487b8452227049e434265093afd069e20fe57dcf41eb2c3e0a24ae27', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 3406, 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 1798369554, '{"id":"f8220e9d487b8452227049e434265093afd069e20fe57dcf41eb2c3e0a24ae27","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369554,"kind":3406,"tags":[["status","accepted"],["e","d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","","root"],["e","9d9e05f6ce19fae74daac8b42f3d0c916ab5a122e0cb64be524af4cc8e5d5d90"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["t","maxplayer"],["v","2"],["job","3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"]],"content":"","sig":"397436b2f81e24ed5542d02826aea5e9bc5eb9dbaed1588116234648a74993237e8ebc5df50cb7247e6533fd6ab2f1d0d7739dbeb062fb62310c7c0ca33d0e48"}');
INSERT INTO offer_events VALUES ('ed9845cb509b06b07e1729041b40bb364d517613353baa3d1653a45620ddee0e', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 3400, 'fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629', 1798369554, '{"id":"ed9845cb509b06b07e1729041b40bb364d517613353baa3d1653a45620ddee0e","pubkey":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","created_at":1798369554,"kind":3400,"tags":[["job-hash","66f89e65f660f368b615e32d224d05d9fc680c81d840ecbf02000005313426f7"],["amount","100","sat"],["e","d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","","root"],["e","de99e0f284d8f81e182cb16f88ff727fcdce40572e030c34978756267c58a7a7","","reply"],["p","fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"],["p","b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c"],["mint","http://127.0.0.1:39231"],["sig","seller","be87da364f7d95eed0b956f1c406e1a7e163835b29ca893f6cf20271b41ecd8c664f7a176a5ca6cff1515b918d699830e84a1c7c40df24e8920bdee76b34fe8f"],["sig","buyer","e449d9df6e1a71e90ce6ed8eee3637163db2344a549566260b76d761ae79ad3292c407ea2a66fe34f83e6d1a707c8c62367971615e45303c7e9f72f3c627e240"],["creq-hash","f76b6a0072e0d35403539ebb5850747b0c1df2bfc4ac926264cbfb58c6910959"],["delivery_integrity_hash","1ac31cff1b48471678142ee12df0889bd234f545"],["delivery_kind","fork"],["t","maxplayer"],["v","2"],["job","3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063"]],"content":"","sig":"5d86a02cb4ac21702dff22ffc0c8571bb556d7c15b1f28958771ad0df5d63dde5f8717016853ec35627bcbfe75a108c69a05b2fd5f4a56c699187e4c11f279f2"}');
CREATE TABLE timeline (offer_id TEXT NOT NULL, at INTEGER NOT NULL, sentence TEXT NOT NULL) STRICT;
INSERT INTO timeline VALUES ('a7aa06ff487c7b53b3d6b9a57ae3496941590a18a7d1c099ca974de9f3ddb235', 1798369552002, 'It pays 1 sat, below the rate of 100 sats.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369552037, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('a7aa06ff487c7b53b3d6b9a57ae3496941590a18a7d1c099ca974de9f3ddb235', 1798369552085, 'Our refusal was confirmed by the relay.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369552107, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369552120, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369552170, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369552856, 'Delivered as commit f5eb64300ee6.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369552897, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369553224, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369553270, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1798369553399, 'Paid 100 sats.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369553480, 'Claimed, for the agent "custom".');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369553536, 'Our claim was confirmed by the relay.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369553538, 'The buyer awarded it to us.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369553652, 'Our progress note was confirmed by the relay.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369554232, 'Delivered as commit 1ac31cff1b48.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369554252, 'Our result was confirmed by the relay.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369554602, 'The reviewer found the delivery safe.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369554606, 'The buyer accepted it and has yet to pay.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369554640, 'The buyer published a receipt.');
INSERT INTO timeline VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 1798369554778, 'Paid 100 sats.');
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
INSERT INTO opened_wraps VALUES ('6dd906d88a60e1af193799de1af399502181a22a117d9fcd9d72f5e50070a7db', 1798369376);
INSERT INTO opened_wraps VALUES ('90460c4e682d8fc531fa31dda501bab3dcc13e3b62e47524f7c5bb0cace0c8c1', 1798369416);
INSERT INTO opened_wraps VALUES ('129e966947cc1c9c44fed7fb08739b5687e5a937332e8510136d2e4e9ff61fb4', 1798369436);
INSERT INTO opened_wraps VALUES ('836f2f98420e6da3884d2fa07108e722cb62260667f3d859a4b89bd101c1779b', 1798369473);
INSERT INTO opened_wraps VALUES ('0d6a90e04685352a9de354579c584101b5bcc4d564a9e73e5f26809769028b2e', 1798369526);
INSERT INTO opened_wraps VALUES ('9b26fbee91068284168f78056922085463b5efa47cd7e63d6fbcc8fc433dce03', 1798369540);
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
  offer_id TEXT UNIQUE,
  phase TEXT NOT NULL,
  -- 1 for a failure that is not dismissed.
  on_top INTEGER NOT NULL DEFAULT 0,
  updated_at INTEGER NOT NULL,
  -- What its logs and kept files take up. 0 until measured; null while it runs and once they are gone.
  disk_bytes INTEGER,
  facts TEXT NOT NULL,
  terms TEXT NOT NULL
) STRICT;
INSERT INTO missions VALUES ('msn_6a3cd0b3573f', 'market', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 'merge_wait', 0, 1798369552851, 0, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":false,"deadline":1798373151000,"hasCheckout":false,"usage":{"wallTimeMs":372,"inputTokens":191,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"f5eb64300ee6ce0313eccd6448e33164ab0d6f3b","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798369552662,"endedAt":1798369552692,"artifactHash":"sha256:e8815d2aef6cd897319e105932408f0c35e037c9e991cc5fe7a91fcbad7a7d78","excerpt":"Verification of commit f5eb64300ee6ce0313eccd6448e33164ab0d6f3b\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 97f22e769f80a46357603d3be046a81b45dbb8a20201c077d9d24bbad5ed3b65.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"f5eb64300ee6ce0313eccd6448e33164ab0d6f3b","usage":{"wallTimeMs":372,"inputTokens":191,"outputTokens":192},"reviewRisks":[]},"endedAt":1798369552851}', '{"offerId":"e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb","buyer":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","offerDeadline":1798373151000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"97f22e769f80a46357603d3be046a81b45dbb8a20201c077d9d24bbad5ed3b65","seller":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","agentId":"custom","awardedAt":1798369552,"deadline":1798373151000,"sources":{"scope":"public"},"destination":{"url":"http://127.0.0.1:39231/git/b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c/mb8e3dfa72908c5b5.git","ref":"refs/heads/maxplayer/e780a003","branch":"maxplayer/e780a003"},"confidential":false,"allowInline":false,"reviewed":false}');
INSERT INTO missions VALUES ('msn_1ff54f8d5b19', 'market', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 'merge_wait', 0, 1798369554230, 0, '{"title":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","confidential":true,"deadline":1798373153000,"hasCheckout":false,"usage":{"wallTimeMs":408,"inputTokens":214,"outputTokens":192},"savedTree":"88b1aa0548808ddf26feb13eca79ac0ea3fc1f49","leftovers":[],"unreadable":[],"commit":"1ac31cff1b48471678142ee12df0889bd234f545","gate":{"type":"structural","command":"boxseat: verify the delivery","exitStatus":0,"startedAt":1798369554111,"endedAt":1798369554126,"artifactHash":"sha256:1bc9b3ac061d163fa0f6471e19a821f8e72fb80cb5957e76cb48162d28c279e7","excerpt":"Verification of commit 1ac31cff1b48471678142ee12df0889bd234f545\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 66f89e65f660f368b615e32d224d05d9fc680c81d840ecbf02000005313426f7.\nok attestation: No checks are declared, and none is present."},"reviewRisks":[],"unchanged":false,"outcome":{"kind":"pushed","commit":"1ac31cff1b48471678142ee12df0889bd234f545","usage":{"wallTimeMs":408,"inputTokens":214,"outputTokens":192},"reviewRisks":[]},"endedAt":1798369554230}', '{"offerId":"d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","buyer":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","offerDeadline":1798373153000,"task":"Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.","requestedOutput":"text/plain","jobHash":"66f89e65f660f368b615e32d224d05d9fc680c81d840ecbf02000005313426f7","seller":"b8e3dfa72908c5b559a16318c6d34fbe17894eb94e3891000ad59717c3ab030c","agentId":"custom","awardedAt":1798369553,"deadline":1798373153000,"sources":{"scope":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629"},"destination":{"url":"http://127.0.0.1:39231/git/fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629/3a3a8302070acd31087697e2d5026e25229f9c373e30b297a337868edf959063","ref":"refs/heads/delivery/d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144","branch":"refs/heads/delivery/d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144"},"confidential":true,"allowInline":false,"reviewed":true}');
CREATE TABLE letters (
  mission_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  digest TEXT NOT NULL,
  line TEXT NOT NULL,
  PRIMARY KEY (mission_id, seq)
) STRICT;
INSERT INTO letters VALUES ('msn_6a3cd0b3573f', 1, '3ced7caa7ed90dfc0fcf4e16049fc4705378cc1a50de9a913eba7e0437222f89', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:05:52.122Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_6a3cd0b3573f","mission_seq":1,"block_id":"sb_082d4c278497","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"judging","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-27T11:05:52.122Z","updated_at":"2026-12-27T11:05:52.122Z"}}');
INSERT INTO letters VALUES ('msn_6a3cd0b3573f', 2, '1282c0dd11ba25a7b87808ced61e74dd6fdf1a766350dfff595b4f0855178b26', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:05:52.207Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_6a3cd0b3573f","mission_seq":2,"prev_letter_id":"3ced7caa7ed9","block_id":"sb_082d4c278497","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"executing","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":0,"started_at":"2026-12-27T11:05:52.122Z","updated_at":"2026-12-27T11:05:52.207Z"}}');
INSERT INTO letters VALUES ('msn_6a3cd0b3573f', 3, '559fed6b8351eae9a9f35c98640595938ac930a5c8348e6eba6c2901f32e2d83', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:05:52.694Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_6a3cd0b3573f","mission_seq":3,"prev_letter_id":"1282c0dd11ba","block_id":"sb_082d4c278497","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"gate","packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":383,"started_at":"2026-12-27T11:05:52.122Z","updated_at":"2026-12-27T11:05:52.694Z"}}');
INSERT INTO letters VALUES ('msn_6a3cd0b3573f', 4, 'dabe0c7db94738d62afda653156b5d3778bcf37c6f675a4177f4f52ddfbce3dc', '{"kind":"mission","agent":"runnerd:custom","ts":"2026-12-27T11:05:52.851Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_6a3cd0b3573f","mission_seq":4,"prev_letter_id":"559fed6b8351","block_id":"sb_082d4c278497","brain_ref":"market","seat":"hand","runner_id":"custom","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:e8815d2aef6cd897319e105932408f0c35e037c9e991cc5fe7a91fcbad7a7d78"},"receipt_candidate":{"block_id":"sb_082d4c278497","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-27T11:05:52.662Z","ended_at":"2026-12-27T11:05:52.692Z","artifact_hash":"sha256:e8815d2aef6cd897319e105932408f0c35e037c9e991cc5fe7a91fcbad7a7d78","stdout_excerpt":"Verification of commit f5eb64300ee6ce0313eccd6448e33164ab0d6f3b\nok parents: The commit has no parent, as work from scratch must.\nok diff: 2 files changed.\nok sentinel: It names the job hash 97f22e769f80a46357603d3be046a81b45dbb8a20201c077d9d24bbad5ed3b65.\nok attestation: No checks are declared, and none is present.","evidence_refs":["gate://msn_6a3cd0b3573f","result:f5eb64300ee6ce0313eccd6448e33164ab0d6f3b"]}},"packet_ref":"sha256:538ad08003162506a7c21231d33e111497d179d60d55d1eed6425f2606a746f9","tokens_total":383,"started_at":"2026-12-27T11:05:52.122Z","updated_at":"2026-12-27T11:05:52.851Z"}}');
INSERT INTO letters VALUES ('msn_1ff54f8d5b19', 1, '9ac15b36cec48bfe50e92360677a01d145e6691b9070d370e90239febd41bca1', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:05:53.538Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1ff54f8d5b19","mission_seq":1,"block_id":"sb_29cda8a06e7c","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"judging","tokens_total":0,"started_at":"2026-12-27T11:05:53.538Z","updated_at":"2026-12-27T11:05:53.538Z"}}');
INSERT INTO letters VALUES ('msn_1ff54f8d5b19', 2, '76ad80dcf1082d137bbedfe2222a13b53fe8a3895be1959de073e94e05e6cfa6', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:05:53.619Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1ff54f8d5b19","mission_seq":2,"prev_letter_id":"9ac15b36cec4","block_id":"sb_29cda8a06e7c","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"executing","tokens_total":0,"started_at":"2026-12-27T11:05:53.538Z","updated_at":"2026-12-27T11:05:53.619Z"}}');
INSERT INTO letters VALUES ('msn_1ff54f8d5b19', 3, '9a273d97d100c7be2a44342e55eb2df18388af51845dd13fa61eb190c7fa2afb', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:05:54.126Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1ff54f8d5b19","mission_seq":3,"prev_letter_id":"76ad80dcf108","block_id":"sb_29cda8a06e7c","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"gate","tokens_total":406,"started_at":"2026-12-27T11:05:53.538Z","updated_at":"2026-12-27T11:05:54.126Z"}}');
INSERT INTO letters VALUES ('msn_1ff54f8d5b19', 4, '92a15afbbfc277831003ed695f07b23183580ac21a85638714e48e71b56ac77e', '{"kind":"mission","agent":"runnerd:agent","ts":"2026-12-27T11:05:54.230Z","mission":{"schema":"m1nd-mission-letter-v0","mission_id":"msn_1ff54f8d5b19","mission_seq":4,"prev_letter_id":"9a273d97d100","block_id":"sb_29cda8a06e7c","brain_ref":"market","seat":"hand","runner_id":"agent","capability":"build-runner","phase":"merge_wait","gate":{"command":"boxseat: verify the delivery","exit_status":0,"artifact_hash":"sha256:1bc9b3ac061d163fa0f6471e19a821f8e72fb80cb5957e76cb48162d28c279e7"},"receipt_candidate":{"block_id":"sb_29cda8a06e7c","type":"structural","scope":{"boundary_version":1,"contract_version":1},"evidence":{"command":"boxseat: verify the delivery","cwd":".","exit_status":0,"started_at":"2026-12-27T11:05:54.111Z","ended_at":"2026-12-27T11:05:54.126Z","artifact_hash":"sha256:1bc9b3ac061d163fa0f6471e19a821f8e72fb80cb5957e76cb48162d28c279e7","evidence_refs":["gate://msn_1ff54f8d5b19","result:1ac31cff1b48471678142ee12df0889bd234f545"]}},"tokens_total":406,"started_at":"2026-12-27T11:05:53.538Z","updated_at":"2026-12-27T11:05:54.230Z"}}');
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
INSERT INTO wallet_mints VALUES ('http://127.0.0.1:39231', 1, 200, NULL);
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
INSERT INTO wallet_keysets VALUES ('http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 1, 0, NULL, '{"1":"02c7b9b75a41dd8e2a81cd4af7657543b937669b5141bfac7dbd78bd071e582917","2":"025f474a74e6dd43b9e12b628574f48ab9df64da78c35f7ee510183085c84c97cc","4":"03862a97c7b1e438521867fe1ec2fc1b246515db78dd84ec56757baba7685efa1d","8":"025250b26ae88cd64d854b98b5c429ef96f25e6956e0afeb5f9488284c22148948","16":"03860cf09b86f1202e668f6babb06fb46e76e366fa06b022c185369c23b36f7f68","32":"02d10940e4377e78264e8e8c04b297e5982c7c04203196a7e202bc8009aee99914","64":"02536dac45a6116571206d8147abe52303dafcba7ef7d17b69cc820fa38e296877","128":"03458cab9dfc0aefe50f05c94c203296e1e5811333c477474d14d83cd1deee3c54","256":"03463f2cd9536526512305b6f8ea686426bb6c1bb0c6e09522d88bd56789adfc98","512":"03a423ea9c0647fe8b58a7c49f367ff867d70d5e44f3b7b803a60ce560a02d5c5c","1024":"02980a384959641125c73e86b43b7bcc947c76902a890e361cad6be14b2cda8d11","2048":"031826940a1f956ccf46fa8c5c96774c7f53cf32402890b171566d5372d25bcc9e","4096":"02dd4355091c474c06eccdee5ec04166fcf89fe7cda30c2139d3bb9dfe3b3cf48a","8192":"032200dc2f5b6fa89489b8ebcec6bd1f5fbc0841dea43e84d77e71b0a9b22a323f","16384":"021814d2c462db4823a55c0690c835a29cc98f898e039f4967ad1e0cd3cd8d6485","32768":"0373408b7b8425374ee6460424f053739b9c7933394bfb7beaebbf8a7b05b41f8f","65536":"03b71a13d1a9778f00c1d2df708b8912db07569cde07218b51de203d24e7a011b8","131072":"02b37410c86c7b1f6a3536be3204d7737bc193cd66f3e96213d20a6a96a2c3175d","262144":"03ce6316656857111e61665c85951918830eaf844b4bb03b0f909679169732e177","524288":"0314ad979b0ab7dcf9165beb7824c434fa172a39068c4090e5da999c92e92b3e89","1048576":"03120784737c1934936ee1b516d78965ae4ba3567cf9759d86c77f1a6197f3c77e","2097152":"0348d336a8e4dfb76b97873e587fdd9e3a5035c97f48f21fb754f12aca64e21ae7","4194304":"03cd4d5a8ab8bcba093b6138a287b3c347a48564e0db15bb20269834e814453593","8388608":"022b92505cf956d83543cbb00f441c25c2dba1682291f682739656dea6b1437975"}', 1);
CREATE TABLE wallet_counters (derivation TEXT PRIMARY KEY, next INTEGER NOT NULL) STRICT;
INSERT INTO wallet_counters VALUES ('013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 11);
CREATE TABLE wallet_proofs (
  y TEXT PRIMARY KEY,
  mint TEXT NOT NULL,
  keyset TEXT NOT NULL,
  counter INTEGER NOT NULL,
  sats INTEGER NOT NULL,
  sealed TEXT NOT NULL,
  reserved_by INTEGER
) STRICT;
INSERT INTO wallet_proofs VALUES ('02449d018f36dd9f7642ffd0844c9c11d46e8c102e3c914775d386d44b8b3cf1b6', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 0, 4, 'aes-256-gcm s/EmfDUNFgudVOV3qmPUslRWMLSlJa73coFStA6peEYvYYVcP2EcXABFuZ7wc8gwm+6P4s0lukpgzJVfsVcoX0Ph1RJLJuoF0Ue5+T+gRKIxc1JtaOIN04O//aXDGypTiUHPLwP5dXU6bhzXbUCV9f9yQ2Ysre20vO1uMTFtBDFCST5uqbAVYjjO5butL/T+QH55yaUI/X5XsQfNIElEJLbBvpgV1pgCjOB/lzuobOE+ZnvZ7GqKFh0nWhtciZGqycd7IXgSrYVxf6FpptQ6Kj9h7Oi/64/HAffeEEvV1BIsfPSdKOnzVjQGssWCi9meOAfZLFaeDoQ/cGeTNnRY0eyoTN7IfNFi9bHzJoBY1lGsIBZnR4uHdMY60CIdovKnXuLz+DmhhjuV0xm9hIk9K5M8TeZvoqcbYWm6yEFWOoQBQ7hGDUbq+PtSRkaevIO02FotCLglc8BkoPxbUWCFVh7v0RplyeVdHT1K0Y7aQgjjS0amNm9DrKKUAWC70DqqGUR2bT8BJOJ38Ig27RAZNXyZbBpX6fx4022Is8qIuQajr8ELs1+RqwAAQAo07cSKkDgWDTidlUHFhucJOdKdDS+HchcfHGldvVrLM6S6O0qyBsjPLTvjr+sMDAU5fd8M1NcQdMM=', NULL);
INSERT INTO wallet_proofs VALUES ('02474a01cce1b06a001eaa47c5264c0d84cc52419a1b9251c59f3c0c94f0aa16ca', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 1, 32, 'aes-256-gcm SbhbPUuYexp5xRr5wLiXnipsyk1w/8ler2Niz4w6WwBGq0L3DtB6modR7bcR3wph8sEcRBVEG9eD1j3hI1kGyOb/n3M2o01Owmj7LSBVDLQ6L4A7FqKZfW/mObc70P+byLpJdZYGvupQegAerL6XRFBm3yhGqTR+QJGPzMLF/4HHwP+ApRQddl78CMgUqsr9hgt2KuouU+ECWDtLjkP6DwEHHztIz4KAwVkazfc6yYYYcG24zNBYs/bcmGWTZHwd4KTpbHDIaNrZuZrHYxwh/rkTFUZFcA1A0Jhzi8Hu9EdapyVs2yBuoMtncpChYjQruo9IEUVYyyXrX3iXybZWbVK5cNYJo7fpcFIa4iCeuwymy3sLmDG2WKEY/7Ij90SctUxi1x80qxVgWJFdvJaY7RT0egCQXZ0XquhYLMx32ESvA6ZG7yturpmRIT1zQ1PWyk9RBeaELzKoBMoyuRyhzKue5p9B9NgVSFg/UEUNFKHVg626JqjDxyuMILeqzxZnoQmnVZjbA3reaTph8cFV5bRrPVfzBqB0Bnx7KJWRSjC4iEnwClJ0xnlvDlScv8r4cvknPbwZHpGFtshtcM+Lhem/W9IO985Efh9KkClxcr/TYcebM5hy3HhwTgjEDbG/0k9O0icy', NULL);
INSERT INTO wallet_proofs VALUES ('02ae2942def2ef7f72d47bfba41d98ba377149873db2f5e44a1885663c72802de8', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 2, 64, 'aes-256-gcm 9HHo28dKMRX7LE3dHa1lQR0v4RIpDGVggn8t6BkRmwFKOP6duyj6aR2/hTqI60WTppPDYEQQvvPlfDD8oMAfvVrodxz2LCYrm4nYUkAkikl1UmPAWjnJsVYJ2Boo2o+4j5uJyTqw/5lnz8TUnlMXmG4X2skg1gVsF1av56olDnlhZtwaL8aSqlqYyHMbrTjh72E3V174FHaSF3L+0U4vBqd+PomOV7hpH8Fzf23rj3gAgVT/ozQn+D6jwmaTmWtOuaXu9ogClqojeyT/WHQQmZSMrqY4K5XmPsuHTPf3P3Q847SIEkmBID+dWii+ZTfz3WD/Iz424tP/XUb7/JAU0mJ/JfkQJZcmANVn0y8Ds8cPQmLF1jDilZMweuMyJcxTMXzUELNUlglWfA5Ci6+LfVjEP2vDmdq/DOF6aw56oHTb7/eRO1+matGEcRk8CVagk7yLvFFAXea6uF1XAumHnRUQTLQJrZu7Saa0CYY7aJsnVbTi+5S6z+0lclJlNNxsABY+01y8+O64L5E0l2NRqrAmlEtPYrq0S5/yIxioTw/J11zsA0KEtRoOMYBPOB60xRGKM/NPpHX3VBd3KcUAAX9JJgaCFUpbm4I6RlFYZlDwPPHis3PHndPU7Po3mhV1wBY6fbZi', NULL);
INSERT INTO wallet_proofs VALUES ('022565ed33d90b5efb7e1a0c7905757b05ded9713c1ba3526ace59525ab9fb0a1d', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 3, 4, 'aes-256-gcm Ya3WNWTBWyFT1PeaJMs3lP3ClxKu3IrkZMnf10WU2/YAIK1bMUHyCYU1uw+qJXre9M6uaQjeRm4WjABTFW5GeaIZH8Y0Kqfo8hQsJ9JYoCQON1nSC5rN80LM5G3J2yJQCW+FjbhWxQs/3P9GpNOB9Ub5sGcGD3Yed7fIVQK1+6W+dhpIeT+YlwYBB0P0LXOZH+CnAE61VkvYJwNEIgkyxQv9izktrJ/zHNGdBLs+x0erBpgvRwm3HCBDw4YVBP2ZJpiyUqMcFbtcoW5nRRuGjNg3CjXUfLyWD6BAAHUprodzAo70V7yQuByA5VqCWs5pNsogR6BRq1K3+IwqFJ8nVRxfXSHLjVQqyJ7OdF/l+eMixvncFdj7ldxkV0oEoM7hH/TrkLS9sEEW7az2MBiAASW2qJUU1IFU7olr8VBk9/J662VjTzcWa3LdGau2RgZKqDtorIhx9ZNyW3Dq08Kpb06ChmacjMjZrpedMyqBo+HtLMjGhn9lj3zs0iqJC3UyFLN4i1GSy63MFG/R/fedyNm4NsASPZ/msF720H4kW70aOFmAdir4U8wL83onKZSqJlSRDGHEvwrOQLAKuId1qvMz03kuM8DNk8+1zefBAbSbAsB+w48xes9HIhp1puhr7akLgzg=', NULL);
INSERT INTO wallet_proofs VALUES ('021b1d86bb9846342caed33f20fe8a2f175712a79b779cc55071f19e5b891a3be1', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 5, 64, 'aes-256-gcm NQ4I77KGuTJRQf933f3ZyHj2JG2vIclSDeI/N9WE2pYAWX7cGXzHHUG3ronx9bKcrmIw633wm3A/FyCUVlayZVOMvIWjUtyGoI/4H3VTWZ2GawiTCnxx+B02RUZhwi/VrRWU+y1+nZSvXnaTXlkKjhjrXGslkUNx3n1gzWSiVg3/FFHeASTVxChLP48j6c6Iy4J46GWbXutyKEDe+yLnoW18c0preQcFq9mi0APjLK90MICP23SlFxe+38mjKcjyLYI0e8u9NlC9+jmBvh9ydHbGLsWCNwm5dX27qPsidZJcZZIh6i2+sKkDJFMc1sYArOW0LgYet8gWZ2F6uMiwylYcVGjKD6eXOWvG6jQ/P49NVDUnKi0yu2BHY0rKfMPLxyjWNuHKaRt2fkQ55Ys4XxRbv8S4BT/SyQtmSYPUuN7L9vHbFY8DF2Ufa2NiQ8VU7NH6IpILK+9fNojpu/MaH3Pydwpktxxi3Gll+SfRYJEWIDJ9fnbv+8aL6KB97muNex//HIQ+3ikz9ifaRhEiN4ox9IEJH8Y9ZiWX7iRCpS7kiQteWm0M+hDfUIObPiJBCoNiFBCcXa1NUDUwoNILmyM0NWTXXR3mY9mG8qqFf0pIaGZp3JOpXuBMSuGsRiJeewg4i0Cl', NULL);
INSERT INTO wallet_proofs VALUES ('0275487b9b2da826a62f30677683f822c3e431d261fcae34d80b78907cf9ea7326', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 10, 16, 'aes-256-gcm XaTORHWrFthB+15n95xTeuZ+pCV8ieDSXSgIMDyxXKQvu2bwgPt6ZZgtHtfuhtPHj5CP7hsSZZRLGX6wd3rHVl5vcLH8vlHFOLgCjudi8m4UuAOZV2FXLhG83LBOw8b5xWUBNOY6G+38RlIvIYolOhtipsa+UW4WBD5gTkpZcWxzfNMpvvQFn1aawnpSku3iEd9Cic8xZSk83iyUlfnCIHSeaPuvCF90i7ZOi4ONbtlMKB83Lq+9EtUAjWUUP42ys8PabDISaBnZVz4QlaW1jvPXkjvKzxdG0k7sGWN7kSFqGLo2Aw+ouylkBziRzEzsMvsn+8LkcVyIfJ8kpLj7Up8pqJqkQ0cbQ6SVbU2AMp/rU/yAOgsnTZq7xcUSfyDiXIZlhLcvyO9vd9GjEEfgyWwVCQrv9s7caXy9KPZwgHUG+RSbhW9YCmitJqSaJS8JoldaHPxHgg9KVnTHashQNoM5+zzX8lbwLDW0FmRgy3E6qZMKpEPsECMC3XXZu7qeNwe7Q48XdXynRvlGm17WbghXQYQI/Kl9VAnBCM/ZOWQ3iYO3+XRglYo5VNY4cgYdvWMIDgZFcaB1a/KwZcI9+SE7DJl8hicvqSMQejVlb/mA6167GvyHre1bTm2VlE4/BoReEh8g', 3);
INSERT INTO wallet_proofs VALUES ('02f8a969a1d352d1fcbf6f505c866236d31d5450a9012d141fd76ffa7511faa71d', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 9, 8, 'aes-256-gcm l28rrECtEbdggHFZCvI5YZUlCA0QDPMJedKA4hpsRng4/gpjuU5Dv6tcorBDrA+g2It1VHn9xLdsFc+TaKWTaqeD75PCHg8FyH1gT1AnkWDP4RMXlPM9Q3zlCMmg7d/8XcJG0ONjYFa63X0Ha+0Vz1b7sebjwPOWvj+WdhNXKwO0q1JQmYH7Ijbo84tzoOjnkHIobm6y48I/4Bb75mpAD+vSM9M81yquBBdf/njaOogoFoeZYQphRii6BWP8IgAUgD/t8xB6dZ+kDszN5K4FNJypZdD7jOQT3TY9uMKr+wqJ0dtLR37T+7QhUZ7PRjut3g7DB/SEOURuJKRuqLudteYJD7Oy9QVGUtLqsbHvG/TNiAuLQyApz3hOFKWmvzXEGz+cmv2iyVLsGdlu4R3Xrb88YZ/xQmGWOVa0iSAlUPQAmkgpAq0DpyUYBRZHv5EIsgGpANabD3opwd34CcAoHeahwl3gdTkb1wNYQZtGUQQklDtxD/xUW8g3Vzg8+/IpDm+FCvn8x63+SdlvUtb5Ws8j0h+u0hikg0ilqruy80MAmbVhl2txyvCs4Nty7Ybe0/0IEnnf8APaNTos1Z/tzqqoDScvfHUgm7ck1fhW/JR3DweCx3Ct1UxPxbCaQHlrXB6O3lM=', 3);
INSERT INTO wallet_proofs VALUES ('02112582756e7807aa2ff68cb3c407360398a3687ce180245eb1d3f6b8d1586fca', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 8, 4, 'aes-256-gcm UD99L5NOeCD5oyBpSPNNVMSYn2ayPUOg4IvGINHY9HVjUP3KcryL2c+NoMcMLNxLyfYKrsou+3VoSNOhxBwMKbKpFaWAOOBtGztfcE/98odIbood/e+a2kL7p6tgCR5BAFdz+Pcq37YhYysIWufVFLHb9hjlylgwTaj+YBAzH9LOlX4p/0HApO+9/374w7jX1omesxzOSex48bzEjmeWTKvQRoc5J5IzSmdvNe0MKc8vOWRFDI76h8A2q564/j7fqXkT2d7vUtozoSY54SzMNoDCnHe/t5paNItj9hdMl1zf1HjpoEfxREbaTeaaDV5WnRFR89DIu+beyX5giZU5iFQ16rC1qkf4Eg2mlPIlwoqNRnh3HnaBDjBexqvDDBw01W37kDuH6PYSHEtU5YVYjGG33+4Iju1bet2Fn4CAbeGNHmyvHjxptW+cDIjK3pNi5P51SW2MN80dP67sF1xaIHgmlSn8k1rpae9patU28zWmL5+Mnxu3YLuUxgGrMml2uqlG8e9PQLgqDRt1h9G34JQzIaaZAvtZOwUrVCYcvacF2GfrL6oJ7Anpy3pazCL1D8qvfkOOc8LV8qGM6gVSls+NIFm7emnzWGTXFtZ7jwYkOjAU61hfB39saDY12HnWE08CEcI=', 3);
INSERT INTO wallet_proofs VALUES ('028f87b94e36f47044c815fda81a892820033420da936d5181415d9aafc1c3035a', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 7, 2, 'aes-256-gcm LiNDzxYEXO2us3EZt+W5s7E1ajQPNR+Qmr6iyLZ11KA9gyW+K+pyKNITUKs9bPV0EeoR3ETFKkzGnaDv8no75/dHkNT2OJCK0Ue7oPWxdkGJP1KyVLDFN8Ql6pdKr3pxzb+nutLjwaQqOJoqgkYYbXus0P8qpJF92Ui1silMLyyx3Crqx6sQEglm7Hf3BCkOas/C4BQK8zJM6oomxHTJ8uxIj2NG6SwDQfSTH0zKK0BT8HJMj+9MUY9xITvX+fXg9JXzFujLPMpfmOkFKFXaBkxWXsAbbD/J+uEmRbTM7dZvI7HtPj0QGR3appSQfVsK30Tzj3Hq6ryT3Qx6HBNcgAfqMQhWZ+muiB13Cfmhj6RcbnTPQWqLU12dkRI+JlFKuUawGmfftXBPUGZfdQ13ikvtWY+hrvG4RVPinUFYDDpzE8s2Q4g8Z4DDiCQiUiaOmTNMNWpre1f6hSQ5AQIuvZjBnoct3YHs1gs7eAxquKnN5KDIgerz5W2j+yTbmHpwzjx+XjEL5eeCZxXaomJZ0XCy6QL5KpGjkTVeUL7PQ8Fmoo7HSv3r7fsTID5xMW4z83191aer/uhsveVCzU5nkI9IinU1CO973ox6m/VjiwUUhB4iJjUkLZwNwqS37qL88t1IIXs=', 3);
INSERT INTO wallet_proofs VALUES ('0222837ea01887474977f2b86137680e5b87b0fd17d78eafaebe46156953f52502', 'http://127.0.0.1:39231', '013bfc8cad1b64ebdda6e3e4fe8f8b6b5785056f3239e60123f25e15582ab1a4cb', 6, 2, 'aes-256-gcm 6RUogsRT8KoE4dLnda6Xbus5jLnEe8KKZrz5Wj8DzTnqjwVNd/ORSQCvpfseGqF/i/42m0uoIjpCzRapXnbaVGSO4F2OtTvAlVix5PC5JaGKOBIRfdWROLKwEXZqZvCYeo3g+GN6FNyzZ9Ja3oTUj09uSSEGjzfB2zLqPyUV2I3QxEu0l2K62gdRPim38qchQaGXZoQlzMBAzf4Ad+5UTWuO2x9ujqZGjKGGAJ7RFShgQzmy2VqoA0O9F68xhYrOLBf2xxbfo7uuUJLVt06WXw+DV6kW21eMvhrOBFXcEHp+akw0hNUKbyoYECye3ZHEbQ0tnmSiaDDQ2AY82WyTkTjpF4xzdLNLjwpM6+egNd27mEFCJttdJBN07we7hZkMzVMAn1+T5P66634de2Rhf99z3X6XZWvvsFLA2PdcLcnv+Nbmr1AuPkmDJ6f/x4OzhIWwW2USuQs9N+5aHnUYkfqj+hB4IGqrUujoSxV4gxn95LKNGYncVN4nonrtIdsoHautHgX5s4bMEDDrdzPmr1ol24V++01zMEO+i+Vih9wRpeCAKt11V5d0V8e1nvjnZAzQ3b9ZameGk5AV0bxwMd8zcp+wQIP6yJcyr4HbRyqhtDHnwuwRL8wKqcki3NBj7a0m/gM=', NULL);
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
INSERT INTO wallet_transfers VALUES (1, 'payment', 'done', 'http://127.0.0.1:39231', 100, 0, 1798369553245, 'payment fd7707ffec7aa9286ee5d7bf998cb0557abb123b170e1b774d2193f04b8d4220', 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', '{"payer":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","sentAt":1798369436,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (2, 'payment', 'done', 'http://127.0.0.1:39231', 100, 0, 1798369554619, 'payment 24890c4e6663b308d8cee35f3311287fccd77c189ad3619dabab10c727660b52', 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', '{"payer":"fef898209020d6ec6bb92237de7c34d2172825300779dbe9686882ba5161e629","sentAt":1798369376,"unit":"sat","job":{"owesPlatformFee":false},"credited":true}', NULL, NULL, NULL);
INSERT INTO wallet_transfers VALUES (3, 'send', 'unclaimed', 'http://127.0.0.1:39231', 30, 0, 1798369554782, NULL, NULL, '{}', NULL, NULL, NULL);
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
INSERT INTO wallet_credits VALUES (1, 'e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 1, 1798369553399, 'http://127.0.0.1:39231', 100, 0, 0);
INSERT INTO wallet_credits VALUES (2, 'd33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 2, 1798369554777, 'http://127.0.0.1:39231', 100, 0, 0);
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
INSERT INTO model_calls VALUES (1, 'maxplayer-probe-1798369549247-1066228244471', 'custom', 1798369550327, NULL, 'reported', 35, 36, 0, 0, NULL);
INSERT INTO model_calls VALUES (2, 'msn_6a3cd0b3573f', 'custom', 1798369552588, NULL, 'reported', 191, 192, 0, 0, NULL);
INSERT INTO model_calls VALUES (3, 'msn_1ff54f8d5b19', 'custom', 1798369554032, NULL, 'reported', 214, 192, 0, 0, NULL);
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
INSERT INTO job_costs VALUES ('maxplayer-probe-1798369549247-1066228244471', 'custom', 1798369550327, NULL, 1, 1, 0, 71, 0.0);
INSERT INTO job_costs VALUES ('msn_6a3cd0b3573f', 'custom', 1798369552588, NULL, 1, 1, 0, 383, 0.0);
INSERT INTO job_costs VALUES ('msn_1ff54f8d5b19', 'custom', 1798369554032, NULL, 1, 1, 0, 406, 0.0);
CREATE TABLE claim_estimates (
  offer_id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  task_bytes INTEGER NOT NULL,
  repository TEXT,
  -- The rate at the claim, and then at the payment.
  usd_per_btc REAL,
  outlook TEXT
) STRICT;
INSERT INTO claim_estimates VALUES ('e780a003e93f28a34584e8c6fc46c3d5b426f685dfbbeabc07718576faa1f1cb', 'new', 92, NULL, NULL, NULL);
INSERT INTO claim_estimates VALUES ('d33c06e74e0732c0cc5cbc9d7e9084aa872ffe8ce0b95df3159f8b48cee7a144', 'new', 92, NULL, NULL, NULL);
CREATE TABLE exchange_rates (day TEXT PRIMARY KEY, usd_per_btc REAL NOT NULL) STRICT;
CREATE TABLE subscription_days (
  day TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  usd REAL NOT NULL,
  PRIMARY KEY (day, agent_id)
) STRICT;
CREATE TABLE winning_claims (offer_id TEXT PRIMARY KEY, created_at INTEGER) STRICT;
CREATE INDEX offers_by_verdict ON offers (verdict, seq);
CREATE INDEX offers_by_time ON offers (created_at, amount, lane);
CREATE INDEX offers_by_content ON offers (awaited_content) WHERE awaited_content IS NOT NULL;
CREATE INDEX trades_by_state ON trades (state);
CREATE INDEX trades_by_buyer ON trades (buyer, state, amount);
CREATE INDEX trades_by_delivery ON trades (delivered_at);
CREATE INDEX trades_by_payment ON trades (paid_at);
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
CREATE INDEX trades_by_claim ON trades (claimed_at);
