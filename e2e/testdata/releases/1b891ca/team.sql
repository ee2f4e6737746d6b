--
-- PostgreSQL database dump
--



-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: xfile; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA xfile;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: anchors; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.anchors (
    project bigint NOT NULL,
    task_id bigint NOT NULL,
    entity_id bigint NOT NULL,
    reference text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    evidence text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: dependencies; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.dependencies (
    project bigint NOT NULL,
    task_id bigint NOT NULL,
    needs_id bigint NOT NULL
);


--
-- Name: entities; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.entities (
    project bigint NOT NULL,
    id bigint NOT NULL,
    uid text NOT NULL COLLATE pg_catalog."C",
    entity_type text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    deleted_at bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    identifier text NOT NULL COLLATE pg_catalog."C",
    folded_text text NOT NULL COLLATE pg_catalog."C",
    tags text NOT NULL COLLATE pg_catalog."C",
    created_by text NOT NULL COLLATE pg_catalog."C",
    updated_by text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    metadata text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: entity_links; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.entity_links (
    project bigint NOT NULL,
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    entity_id bigint NOT NULL,
    created_by text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    deleted_at bigint NOT NULL
);


--
-- Name: journal; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.journal (
    project bigint NOT NULL,
    id bigint NOT NULL,
    uid text NOT NULL COLLATE pg_catalog."C",
    task_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    made_at bigint NOT NULL,
    author text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    old_text text NOT NULL COLLATE pg_catalog."C",
    new_text text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: projects; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.projects (
    project bigint NOT NULL,
    uid text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    known_paths text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    clock bigint NOT NULL,
    last_task bigint NOT NULL,
    last_entity bigint NOT NULL,
    last_entry bigint NOT NULL,
    last_link bigint NOT NULL
);


--
-- Name: purged; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.purged (
    project bigint NOT NULL,
    uid text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    deleted_at bigint NOT NULL
);


--
-- Name: schema_version; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.schema_version (
    version bigint NOT NULL
);


--
-- Name: search; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.search (
    project bigint NOT NULL,
    id bigint NOT NULL,
    text text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: snippets; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.snippets (
    project bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    updated_at bigint NOT NULL,
    content text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: tags; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.tags (
    project bigint NOT NULL,
    task_id bigint NOT NULL,
    tag text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: tallies; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.tallies (
    project bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    priority bigint NOT NULL,
    assignee text NOT NULL COLLATE pg_catalog."C",
    total bigint NOT NULL
);


--
-- Name: tasks; Type: TABLE; Schema: xfile; Owner: -
--

CREATE TABLE xfile.tasks (
    project bigint NOT NULL,
    id bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    priority bigint NOT NULL,
    parent_id bigint NOT NULL,
    spawned_by bigint NOT NULL,
    waiting bigint NOT NULL,
    claimed bigint NOT NULL,
    version bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    completed_at bigint NOT NULL,
    deleted_at bigint NOT NULL,
    assignee text NOT NULL COLLATE pg_catalog."C",
    folded_title text NOT NULL COLLATE pg_catalog."C",
    title text NOT NULL COLLATE pg_catalog."C",
    uid text NOT NULL COLLATE pg_catalog."C",
    created_by text NOT NULL COLLATE pg_catalog."C",
    attempt text NOT NULL COLLATE pg_catalog."C",
    tags text NOT NULL COLLATE pg_catalog."C",
    depends_on text NOT NULL COLLATE pg_catalog."C",
    file_references text NOT NULL COLLATE pg_catalog."C",
    workspace text NOT NULL COLLATE pg_catalog."C",
    blocker_reason text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C"
);


--
-- Data for Name: anchors; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.anchors (project, task_id, entity_id, reference, sequence, path, name, kind, fingerprint, evidence) FROM stdin;
5100327581244536862	2	0	prices.py	0	prices.py		file	5cc86b21afd33279	{"size":865,"sketch":"FpoIAXt4ugOZ5R0EFm4vBEvjkAT6oW0HVq5zB6o6ugjdDQkLYeHEDJfZ2A9pZDEQsdpRFB5oFRVmfNYV/5OqF7qgyxkdhhsaDb7VGsd12ho0WHcdh3W3HR4lGx9r1kQg6lB3I6Ueyijoo9Yphs+iKgv97ivZ83AxUYZ8NMenizsonjg85m1FPAuFJD26mGw9/jcwPsxq3kPKvTVFjPeoRTlVM0a8gapJJtwFTpY2u07bHbxOLOk2UKwpklBfQ6FQ"}
5100327581244536862	2	0	prices.py:5	0	prices.py		file	5cc86b21afd33279	{"size":865,"sketch":"FpoIAXt4ugOZ5R0EFm4vBEvjkAT6oW0HVq5zB6o6ugjdDQkLYeHEDJfZ2A9pZDEQsdpRFB5oFRVmfNYV/5OqF7qgyxkdhhsaDb7VGsd12ho0WHcdh3W3HR4lGx9r1kQg6lB3I6Ueyijoo9Yphs+iKgv97ivZ83AxUYZ8NMenizsonjg85m1FPAuFJD26mGw9/jcwPsxq3kPKvTVFjPeoRTlVM0a8gapJJtwFTpY2u07bHbxOLOk2UKwpklBfQ6FQ","line":5,"line_hash":2124458060,"context":56771573}
5100327581244536862	2	0	prices.py:9-10	0	prices.py	total	function	41264a526b024c61	{"size":106,"sketch":"YeHEDGlkMRC6oMsZHYYbGg2+1RoeJRsfJtwFTizpNlAnSJ9RpuAKVU6O7F8U7XpuUUjzcgnqaHliRNmFQnChjgq9C6APP56nLZQXrRR/WbKVMyy3YAh7t8QIgbmls9a6NOruxU2fvcjZIsjKAykJ4U3pHuEOtODhTPkt5vgJde8h39v0vCnF9Q","before":"CURRENCY","after":"Price","callers":["cart.py::","cart.py::checkout"]}
5100327581244536862	2	0	prices.py::total	0	prices.py	total	function	41264a526b024c61	{"size":106,"sketch":"YeHEDGlkMRC6oMsZHYYbGg2+1RoeJRsfJtwFTizpNlAnSJ9RpuAKVU6O7F8U7XpuUUjzcgnqaHliRNmFQnChjgq9C6APP56nLZQXrRR/WbKVMyy3YAh7t8QIgbmls9a6NOruxU2fvcjZIsjKAykJ4U3pHuEOtODhTPkt5vgJde8h39v0vCnF9Q","before":"CURRENCY","after":"Price","callers":["cart.py::","cart.py::checkout"]}
5100327581244536862	2	0	prices.py::CURRENCY	0	prices.py	CURRENCY	variable	3a9663ed5c0374a0	{"size":6,"sketch":"wKaOtfAPucs","after":"total"}
5100327581244536862	2	0	prices.py::Price	0	prices.py	Price	class	09f5674e08a67f7c	{"size":437,"sketch":"e3i6A5nlHQQWbi8ES+OQBKo6ughh4cQMsdpRFB5oFRXHddoaNFh3HYd1tx1r1kQg6lB3I+ij1imGz6IqC/3uK81xGSzZ83AxUYZ8NMenizsonjg8zGreQ8q9NUVXKRFJvIGqSZY2u07bHbxOrCmSUF9DoVB8BjdRBbmCVItVu1Uy9Ntb9uTdW2os216U/j9hBiyZaDX99GqmP/Fv0EvkcmM5S3tEXoJ8LmIBfWVwboRFZbCE3hzyixXJT5Cmw6CS","before":"total","callers":["cart.py::","cart.py::checkout"]}
5100327581244536862	2	0	prices.py::Price.cents	0	prices.py	Price.cents	field	e300cdb631e521d1	{"size":6,"sketch":"Zj7sXWM5S3s","callers":["prices.py::Price.euros","prices.py::Price.scale"]}
5100327581244536862	2	0	prices.py::Price.parse	0	prices.py	Price.parse	method	b18373b61226ab87	{"size":103,"sketch":"3Q0JC2HhxAyx2lEUx3XaGod1tx3qUHcjpR7KKOij1imGz6IqUYZ8NMeniztqLNteBiyZaDX99GqmP/FvLmIBfeQQuZ55kCmmE2FCpw8/nqe+9C6oH3IZsk8pWcSEvljOEABu5fKpru1X45DwIwT88CHf2/Rmml/+","before":"__init__","after":"scale","callers":["cart.py::checkout"],"peers":"iY9x+A"}
5100327581244536862	2	0	prices.py::Price.scale	0	prices.py	Price.scale	method	4a0ee1b49ce339ad	{"size":94,"sketch":"e3i6A5nlHQQWbi8E3Q0JC2HhxAyx2lEUa9ZEIKUeyigL/e4ruphsPcq9NUXbHbxOfAY3UQW5glSLVbtV0EvkclFI83JjOUt7FclPkOkr8pIPP56nVjdure+HXtS7BmPWSO1h3ADsOO2cDoHu","before":"parse","after":"euros","callers":["cart.py::checkout"],"peers":"ZS7ixg"}
5100327581244536862	2	0	prices.py:25	0	prices.py	Price	class	09f5674e08a67f7c	{"size":437,"sketch":"e3i6A5nlHQQWbi8ES+OQBKo6ughh4cQMsdpRFB5oFRXHddoaNFh3HYd1tx1r1kQg6lB3I+ij1imGz6IqC/3uK81xGSzZ83AxUYZ8NMenizsonjg8zGreQ8q9NUVXKRFJvIGqSZY2u07bHbxOrCmSUF9DoVB8BjdRBbmCVItVu1Uy9Ntb9uTdW2os216U/j9hBiyZaDX99GqmP/Fv0EvkcmM5S3tEXoJ8LmIBfWVwboRFZbCE3hzyixXJT5Cmw6CS","before":"total","callers":["cart.py::","cart.py::checkout"]}
5100327581244536862	2	0	prices.py:27	0	prices.py	Price.scale	method	4a0ee1b49ce339ad	{"size":94,"sketch":"e3i6A5nlHQQWbi8E3Q0JC2HhxAyx2lEUa9ZEIKUeyigL/e4ruphsPcq9NUXbHbxOfAY3UQW5glSLVbtV0EvkclFI83JjOUt7FclPkOkr8pIPP56nVjdure+HXtS7BmPWSO1h3ADsOO2cDoHu","before":"parse","after":"euros","callers":["cart.py::checkout"],"peers":"ZS7ixg"}
5100327581244536862	2	0	prices.py::Price.euros	0	prices.py	Price.euros	method	d2c99116e39a6a43	{"size":39,"sketch":"YeHEDOpQdyOWNrtOlP4/YWM5S3u6VSiK3hzyi6bDoJLpK/KSDz+ep1Y3bq3vh17UeAWk/Q","before":"scale","callers":["prices.py::Price.euros"]}
5100327581244536862	2	0	prices.py:32	0	prices.py	Price.euros	method	d2c99116e39a6a43	{"size":39,"sketch":"YeHEDOpQdyOWNrtOlP4/YWM5S3u6VSiK3hzyi6bDoJLpK/KSDz+ep1Y3bq3vh17UeAWk/Q","before":"scale","callers":["prices.py::Price.euros"]}
5100327581244536862	2	0	prices.py:36	0	prices.py	Price	class	09f5674e08a67f7c	{"size":437,"sketch":"e3i6A5nlHQQWbi8ES+OQBKo6ughh4cQMsdpRFB5oFRXHddoaNFh3HYd1tx1r1kQg6lB3I+ij1imGz6IqC/3uK81xGSzZ83AxUYZ8NMenizsonjg8zGreQ8q9NUVXKRFJvIGqSZY2u07bHbxOrCmSUF9DoVB8BjdRBbmCVItVu1Uy9Ntb9uTdW2os216U/j9hBiyZaDX99GqmP/Fv0EvkcmM5S3tEXoJ8LmIBfWVwboRFZbCE3hzyixXJT5Cmw6CS","before":"total","callers":["cart.py::","cart.py::checkout"]}
5100327581244536862	2	0	prices.py::not_yet_written	0	prices.py	not_yet_written			
5100327581244536862	3	0	web/box.ts	0	web/box.ts		file	6eca988af3de426a	{"size":904,"sketch":"sp59AUbEgQGJWTQD6USyB203lAg6SKkIjpynCsnx9Ap5NaMM6FCnDkShFw9Z1W8RahGaEUVrihTimVAVLIxnFcEK7BeRCCMYffCtGjpo8x4eJRsfTSzBIIwqiCEJUlUi/M9UI1J9iybX2GEozJy6KLmTIikzWPsrEC3yLFAEey1rznUu2g7kMDQG/zAIkowz9XXAM2981DNxyEg0W8rcNHtu3TckKw45EUlTOQYyuTov79Q6pXiuPS6+cj6UFoxC"}
5100327581244536862	3	0	web/box.ts::Box	0	web/box.ts	Box	class	27b072a86cd39449	{"size":502,"sketch":"sp59AUbEgQHmdPQC6USyBzpIqQiOnKcKyfH0Cnk1owxqEZoRRWuKFOKZUBUsjGcVwQrsFzpo8x4eJRsfTSzBIAlSVSL8z1QjUn2LJsycuigzWPsrUAR7LWvOdS40Bv8wCJKMM/V1wDNvfNQzcchINFvK3DR7bt03JCsOORFJUzmleK49Lr5yPpQWjEL2ksJCZoC+RJlGykXyQ91PzZaVUV/KvFUiKepcZBY6X7GKQGLfbtBjc7hqZPnjjmbvZMZq","after":"label","callers":["web/app.js::","web/app.js::show","web/box.ts::label"]}
5100327581244536862	3	0	web/box.ts::Box.limit	0	web/box.ts	Box.limit	field	2a3615e9afc74ada	{"size":9,"sketch":"ZG/TYyUowIDhJV2hfUA33w","after":"items","callers":["web/box.ts::Box.size"],"peers":"NbbGzw"}
5100327581244536862	3	0	web/box.ts::Box.items	0	web/box.ts	Box.items	field	7bae170f8d5f2226	{"size":12,"sketch":"6PWtfamyvp4","before":"limit","callers":["web/box.ts::Box.create","web/box.ts::Box.size","web/box.ts::Box.take","web/box.ts::label"],"peers":"GLdOUQ"}
5100327581244536862	3	0	web/box.ts::Box.create	0	web/box.ts	Box.create	method	129b99fc1231190f	{"size":111,"sketch":"OkipCOKZUBUJUlUi/M9UI7mTIinaDuQwBjK5OmQWOl+xikBiZG/TY3O4amT5445m72TGarCFaWtFRONr9TygcSUowIBaptWFFiubh1fucZLIUSCZqbK+nvvOjqQuwrqmDz+ep53gD7VpER+2GbiV027mm9VN6R7hUlaV6g","after":"size","callers":["web/app.js::show"],"peers":"BpePWxfdkps"}
5100327581244536862	3	0	web/box.ts::Box.size	0	web/box.ts	Box.size	method	77c4b947ad09a197	{"size":82,"sketch":"bTeUCDpIqQhSfYsmzJy6KFAEey3aDuQwCJKMM2Rv02PQ/EVtPwk5fmDoln8lKMCAp+QVjFQfkJZdxE+lDz+ep4MZKq9Nn73I1+0My+my8c3Fy9bgkaEy7iHf2/Q","before":"create","after":"size","callers":["web/app.js::show"],"peers":"BpePW6rBJtE","doubles":"/PCi8w"}
5100327581244536862	3	0	web/box.ts:12	0	web/box.ts	Box.size	method	77c4b947ad09a197	{"size":82,"sketch":"bTeUCDpIqQhSfYsmzJy6KFAEey3aDuQwCJKMM2Rv02PQ/EVtPwk5fmDoln8lKMCAp+QVjFQfkJZdxE+lDz+ep4MZKq9Nn73I1+0My+my8c3Fy9bgkaEy7iHf2/Q","before":"create","after":"size","callers":["web/app.js::show"],"peers":"BpePW6rBJtE","doubles":"/PCi8w"}
5100327581244536862	3	0	web/box.ts:16	0	web/box.ts	Box.size	method	db460a08fdb33c02	{"size":84,"sketch":"sp59AXk1owweJRsfM1j7K2vOdS71dcAzJCsOORFJUznvZMZqFViDdR1fxH9UH5CWWFmHl4QYJZm/S6SdDz+ep/sWqay+mdu4mSLYx2gEJ8lN6R7hId/b9CeC7v4","before":"size","after":"take","callers":["web/app.js::show","web/box.ts::Box.size"],"peers":"BpePW6rBJtE","doubles":"6V9/5w"}
5100327581244536862	3	0	web/box.ts::Box.take	0	web/box.ts	Box.take	method	b762da2ca5d06301	{"size":106,"sketch":"RsSBAelEsgfJ8fQKahGaESyMZxU0Bv8wb3zUM6V4rj3yQ91PVB+Qlqmyvp51pr2fDz+epwuzYqpwoRq5Cg0Gw+h4dMUrOT3IaAQnycTSh9dN6R7h2ij68HyybfxPMNz+J4Lu/g","before":"size","callers":["web/app.js::show"],"peers":"F92Sm6rBJtE"}
5100327581244536862	3	0	web/box.ts:20	0	web/box.ts	Box	class	27b072a86cd39449	{"size":502,"sketch":"sp59AUbEgQHmdPQC6USyBzpIqQiOnKcKyfH0Cnk1owxqEZoRRWuKFOKZUBUsjGcVwQrsFzpo8x4eJRsfTSzBIAlSVSL8z1QjUn2LJsycuigzWPsrUAR7LWvOdS40Bv8wCJKMM/V1wDNvfNQzcchINFvK3DR7bt03JCsOORFJUzmleK49Lr5yPpQWjEL2ksJCZoC+RJlGykXyQ91PzZaVUV/KvFUiKepcZBY6X7GKQGLfbtBjc7hqZPnjjmbvZMZq","after":"label","callers":["web/app.js::","web/app.js::show","web/box.ts::label"]}
5100327581244536862	3	0	web/box.ts:21	0	web/box.ts	Box	class	27b072a86cd39449	{"size":502,"sketch":"sp59AUbEgQHmdPQC6USyBzpIqQiOnKcKyfH0Cnk1owxqEZoRRWuKFOKZUBUsjGcVwQrsFzpo8x4eJRsfTSzBIAlSVSL8z1QjUn2LJsycuigzWPsrUAR7LWvOdS40Bv8wCJKMM/V1wDNvfNQzcchINFvK3DR7bt03JCsOORFJUzmleK49Lr5yPpQWjEL2ksJCZoC+RJlGykXyQ91PzZaVUV/KvFUiKepcZBY6X7GKQGLfbtBjc7hqZPnjjmbvZMZq","after":"label","callers":["web/app.js::","web/app.js::show","web/box.ts::label"]}
5100327581244536862	3	0	web/box.ts:23	0	web/box.ts	Box.take	method	b762da2ca5d06301	{"size":106,"sketch":"RsSBAelEsgfJ8fQKahGaESyMZxU0Bv8wb3zUM6V4rj3yQ91PVB+Qlqmyvp51pr2fDz+epwuzYqpwoRq5Cg0Gw+h4dMUrOT3IaAQnycTSh9dN6R7h2ij68HyybfxPMNz+J4Lu/g","before":"size","callers":["web/app.js::show"],"peers":"F92Sm6rBJtE"}
5100327581244536862	3	0	web/box.ts::label	0	web/box.ts	label	function	a178e0e4417fd41b	{"size":130,"sketch":"iVk0AzpIqQjJ8fQKWdVvEX3wrRrX2GEoEC3yLNoO5DBvfNQzL+/UOpQWjELL0g5DliPiSU8BD1Tve2Zfs8HNYLGKQGItUWtlaO/Nd3GJu4+7qq2TqbK+ntVRn6EPP56niZ8bqJTCdK89Fq7KsyUx303pHuElqp/mJl//6w","before":"Box","callers":["web/app.js::","web/app.js::show"]}
5100327581244536862	3	0	web/box.ts:28	0	web/box.ts		file	6eca988af3de426a	{"size":904,"sketch":"sp59AUbEgQGJWTQD6USyB203lAg6SKkIjpynCsnx9Ap5NaMM6FCnDkShFw9Z1W8RahGaEUVrihTimVAVLIxnFcEK7BeRCCMYffCtGjpo8x4eJRsfTSzBIIwqiCEJUlUi/M9UI1J9iybX2GEozJy6KLmTIikzWPsrEC3yLFAEey1rznUu2g7kMDQG/zAIkowz9XXAM2981DNxyEg0W8rcNHtu3TckKw45EUlTOQYyuTov79Q6pXiuPS6+cj6UFoxC","line":28,"line_hash":571317351,"context":1422371546}
5100327581244536862	3	0	web/app.js::show	0	web/app.js	show	function	bd6034c51d61e79a	{"size":122,"sketch":"OkipCOhQpw5EoRcPkENkLdoO5DB7bt03lBaMQlOxgEizG8tMIinqXO9kxmp/AwN0fR8meit9UIMutvWEFiubh/vg1o9X7nGSTt1FlKwSWKHVUZ+hDz+ep2kRH7ZsVTu6PRauykDuL83F7NLeJaqf5iZf/+sh39v0oKhi9WokwPc"}
5100327581244536862	3	0	web/app.js:1	0	web/app.js		file	8b48794900644fbb	{"size":183,"sketch":"OkipCKJDoA7oUKcOt7EID0ShFw+QQ2Qt2g7kMAHZDjJ7bt03lBaMQlOxgEizG8tMIinqXJ81tGrvZMZqfwMDdH0fJnpciV1+K31QgxYrm4f74NaPV+5xkk7dRZSQHtWXHc5OnawSWKEPP56naREftnChGrlsVTu6MoeLxz0WrspA7i/N3uWZ2sXs0t4lqp/mJl//6yHf2/SgqGL1wPYE9mokwPc","line":1,"line_hash":804271485,"context":3498061610}
5100327581244536862	4	0	server/store.go	0	server/store.go		file	5f4b9293568c6538	{"size":307,"sketch":"Zg46AvqhbQdIew4IAjfyDZA6Ww+i5ZQSsdpRFAvPDht/SbAdOMboHjBozSsH76wtQO4uLxZj+jJ5xdY6l+LqPHN3lj6zq/ZCYFY2S1j7qU18BjdRHNq4VFJjdVWSNoFVlukvWvbVbVpOjuxfGtWwY26qY2R+3sxnI9S4d+gGtn6P4n6BHse1gWM4pocpV96Mu6qtkzbTvZPd0TiWRgQ1l4KvU5flVMKYqbK+ng8/nqd6jwSpb+ntqjsWN7gu15K6"}
5100327581244536862	4	0	server/store.go:1	0	server/store.go		file	5f4b9293568c6538	{"size":307,"sketch":"Zg46AvqhbQdIew4IAjfyDZA6Ww+i5ZQSsdpRFAvPDht/SbAdOMboHjBozSsH76wtQO4uLxZj+jJ5xdY6l+LqPHN3lj6zq/ZCYFY2S1j7qU18BjdRHNq4VFJjdVWSNoFVlukvWvbVbVpOjuxfGtWwY26qY2R+3sxnI9S4d+gGtn6P4n6BHse1gWM4pocpV96Mu6qtkzbTvZPd0TiWRgQ1l4KvU5flVMKYqbK+ng8/nqd6jwSpb+ntqjsWN7gu15K6","line":1,"line_hash":2125858536,"context":4204076814}
5100327581244536862	4	0	server/store.go:10-12	0	server/store.go	Store.Reserve	method	c33145cb03ccece5	{"size":118,"sketch":"Zg46Akh7Dgix2lEUC88OG39JsB04xugeMGjNK3nF1jpzd5Y+s6v2Qlj7qU18BjdRHNq4VJI2gVW2rFFkI9S4d4/ifoEex7WBNtO9k6myvp4PP56neo8EqTsWN7iQkPS/OLjj2UjnPN04/mPmeouI5+uFWe6NTPz9","callers":["server/order.go::Order"]}
5100327581244536862	4	0	server/store.go::Store	0	server/store.go	Store	class	32ddeb9ee19518e5	{"size":28,"sketch":"ouWUErHaURTUHGWDYzimhylX3oy7qq2TqbK+nixQeao7Fje4LteSulfJGsAFMi7x","callers":["server/order.go::Order","server/order.go::Store.Restock","server/store.go::Store.Reserve"]}
5100327581244536862	4	0	server/store.go::Store.counts	0	server/store.go	Store.counts	field	faedb781c81e6a3f	{"size":14,"sketch":"sdpRFLuqrZOpsr6eV8kawIsDmu0FMi7x","callers":["server/order.go::Store.Restock","server/store.go::Store.Reserve"]}
5100327581244536862	4	0	server/store.go::Store.Reserve	0	server/store.go	Store.Reserve	method	c33145cb03ccece5	{"size":118,"sketch":"Zg46Akh7Dgix2lEUC88OG39JsB04xugeMGjNK3nF1jpzd5Y+s6v2Qlj7qU18BjdRHNq4VJI2gVW2rFFkI9S4d4/ifoEex7WBNtO9k6myvp4PP56neo8EqTsWN7iQkPS/OLjj2UjnPN04/mPmeouI5+uFWe6NTPz9","callers":["server/order.go::Order"]}
5100327581244536862	4	0	server/order.go::Store.Restock	0	server/order.go	Store.Restock	method	ea317bb50fc6775f	{"size":71,"sketch":"Zg46ArHaURRs8B8ZC88OG3N3lj6zq/ZCGYYqY7asUWTl+aBmHse1gbmmiYY2072TqbK+njsWN7goCF2+kJD0v0jnPN04/mPm64VZ7g"}
5100327581244536862	4	0	server/order.go::Order	0	server/order.go	Order	function	ce7a6adffb1775ab	{"size":67,"sketch":"Zg46AnN3lj6zq/ZCe9WcUZI2gVUa1bBjtqxRZLfv3IPvPmiZWZ2snqmyvp4PP56nfp7cuGVxJbx21KHEvtNd0A9LlNxI5zzd64VZ7ndYV/8"}
5100327581244536862	13	0	cart.py	0	cart.py		file	66231422436e5db9	{"size":106,"sketch":"3Q0JC2HhxAwHHSgcSWrkIKUeyiiN8KQtS7bac3/w6nq379yDy7z0hf3ZDpWmEXeWHc5OnXWmvZ8PP56nTi04r3ChGrkZNqK7XuEvwiRCcsLl4DHFaITV0iL0dtVrwBjYAykJ4U3pHuFZbcvk0a8Q5YQlRuw"}
5100327581244536862	15	0	cart.py::checkout	0	cart.py	checkout	function	111a828af94ceb30	{"size":56,"sketch":"3Q0JC2HhxAxJauQgpR7KKI3wpC1RSPNyt+/cg8u89IUPP56nYAh7t17hL8IkQnLC5eAxxWiE1dIi9HbVa8AY2AMpCeFN6R7hhCVG7A"}
5100327581244536862	0	1	web/box.ts::Box.create	0	web/box.ts	Box.create	method	129b99fc1231190f	{"size":111,"sketch":"OkipCOKZUBUJUlUi/M9UI7mTIinaDuQwBjK5OmQWOl+xikBiZG/TY3O4amT5445m72TGarCFaWtFRONr9TygcSUowIBaptWFFiubh1fucZLIUSCZqbK+nvvOjqQuwrqmDz+ep53gD7VpER+2GbiV027mm9VN6R7hUlaV6g","after":"size","callers":["web/app.js::show"],"peers":"BpePWxfdkps"}
\.


--
-- Data for Name: dependencies; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.dependencies (project, task_id, needs_id) FROM stdin;
5100327581244536862	4	2
5100327581244536862	9	2
5100327581244536862	9	3
\.


--
-- Data for Name: entities; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.entities (project, id, uid, entity_type, created_at, updated_at, deleted_at, name, identifier, folded_text, tags, created_by, updated_by, description, metadata) FROM stdin;
5100327581244536862	1	8829218f-3375-456e-8f31-38fd6d56b184	file	1798593487142	1798593487142	0	Packing	web/box.ts::Box.create	packingweb/box.ts::box.create	web	e2e/c2zmlx	e2e/c2zmlx		
5100327581244536862	2	06c7dde1-2f8f-4fd6-b2c3-f41e15a2fe98	other	1798593487153	1798593487185	0	Acme	vendor-7	acmevendor-7		e2e/c2zmlx	e2e/c2zmlx	Delivers the boxes	{"phase":1}
\.


--
-- Data for Name: entity_links; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.entity_links (project, id, task_id, entity_id, created_by, created_at, deleted_at) FROM stdin;
5100327581244536862	2	1	2	e2e/c2zmlx	1798593487206	0
5100327581244536862	1	1	1	e2e/c2zmlx	1798593487201	0
\.


--
-- Data for Name: journal; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.journal (project, id, uid, task_id, kind, made_at, author, subject, old_text, new_text) FROM stdin;
5100327581244536862	1	41abb933-a9cb-4c5c-b936-41d3ab7e1a42	1	history	1798593479364	lee	created		Open the shop
5100327581244536862	30	1225f877-4a3a-4459-b00d-b63cc9e13b79	1	comment	1798593486528	lee			Before **Friday**.\nPlease 🙏
5100327581244536862	31	1f1de0d8-3ced-488d-aabf-7c314c9fccc4	1	activity	1798593486537	planner	split		In three
5100327581244536862	33	7628c329-f46d-4cb1-920e-d24b92838f60	1	comment	1798593486889	kim			Agreed
5100327581244536862	2	a25d04a0-0b16-48a0-b84e-da74b8aa6806	2	history	1798593479397	e2e/c2zmlx	created		Python links
5100327581244536862	29	95b09599-46c0-49a8-a736-de7a0109b262	2	history	1798593486513	e2e/c2zmlx	assignee		ana
5100327581244536862	3	47376ea8-bf21-40af-8a1a-d1bce87cc4fe	3	history	1798593479453	e2e/c2zmlx	created		TypeScript links
5100327581244536862	4	55846dcb-a5a6-4092-8e47-11ec71063f9d	4	history	1798593479720	kim	created		Go links
5100327581244536862	5	c793143c-37b3-4030-be9f-540624b344b1	4	history	1798593479989	kim	file_references	["server/store.go","server/store.go:1","server/store.go:10-12","server/store.go::Store","server/store.go::Store.counts","server/store.go::Store.Reserve","server/order.go::Store.Restock"]	["server/store.go","server/store.go:1","server/store.go:10-12","server/store.go::Store","server/store.go::Store.counts","server/store.go::Store.Reserve","server/order.go::Store.Restock","server/order.go::Order"]
5100327581244536862	6	991747c6-5243-473c-a104-1d0cd1c8b08d	4	history	1798593480158	kim	file_references	["server/store.go","server/store.go:1","server/store.go:10-12","server/store.go::Store","server/store.go::Store.counts","server/store.go::Store.Reserve","server/order.go::Store.Restock","server/order.go::Order"]	["server/store.go","server/store.go:1","server/store.go:10-12","server/store.go::Store","server/store.go::Store.counts","server/store.go::Store.Reserve","server/order.go::Store.Restock","server/order.go::Order","cart.py"]
5100327581244536862	7	e0244a61-6b22-4de3-9d05-2e98906233e5	4	history	1798593480342	kim	file_references	["server/store.go","server/store.go:1","server/store.go:10-12","server/store.go::Store","server/store.go::Store.counts","server/store.go::Store.Reserve","server/order.go::Store.Restock","server/order.go::Order","cart.py"]	["server/store.go","server/store.go:1","server/store.go:10-12","server/store.go::Store","server/store.go::Store.counts","server/store.go::Store.Reserve","server/order.go::Store.Restock","server/order.go::Order"]
5100327581244536862	34	5109dab2-d798-41d7-af89-82cdd1c3096e	4	history	1798593487116	kim	description		Count the stock
5100327581244536862	35	ead7a311-856a-4dc2-bab0-0a59229b05dc	4	history	1798593487116	kim	assignee		kim
5100327581244536862	8	bbd46d1d-a41d-4597-8019-42e4eaa52d9f	5	history	1798593480375	e2e/c2zmlx	created		Left open
5100327581244536862	9	d25233d9-1e86-499b-aa0d-b08c29cb2088	5	history	1798593480530	e2e/c2zmlx	status	todo	in_progress
5100327581244536862	10	4f289a9d-635c-4cc5-ac96-11970516ce8a	6	history	1798593481849	e2e/c2zmlx	created		Merged
5100327581244536862	11	c69f41b3-2271-404a-8bc3-ad28fab32f4e	6	history	1798593481927	e2e/c2zmlx	status	todo	in_progress
5100327581244536862	12	a7b8fcce-0453-49d0-8c20-f3ab3f0755b4	6	history	1798593483285	e2e/c2zmlx	status	in_progress	done
5100327581244536862	13	3d525167-bf4b-4477-b958-ed0e6f193d5a	7	history	1798593483810	e2e/c2zmlx	created		Proposed
5100327581244536862	14	7abfc60d-ce0e-4c5f-a825-7af3796f960a	7	history	1798593483922	e2e/c2zmlx	status	todo	in_progress
5100327581244536862	15	a703e8f6-78b2-41c3-bc13-7a7dac8770cd	7	history	1798593485710	e2e/c2zmlx	status	in_progress	in_review
5100327581244536862	16	651a541e-6244-4e16-a910-eb6c165b2867	8	history	1798593485794	e2e/c2zmlx	created		Stopped
5100327581244536862	17	afcf3db4-90aa-405a-9c3c-41773b5a1270	8	history	1798593485899	e2e/c2zmlx	status	todo	in_progress
5100327581244536862	18	8085c379-d3b5-43d2-905a-9eab60896194	9	history	1798593486411	e2e/c2zmlx	created		Blocked
5100327581244536862	22	be29149f-56db-4339-ba9d-2dffaff18899	9	history	1798593486467	e2e/c2zmlx	blocker_reason		No supplier
5100327581244536862	23	9cd6231e-6b3e-417a-bab6-2ee8c620ea95	9	history	1798593486467	e2e/c2zmlx	status	todo	blocked
5100327581244536862	24	98f5c652-fdc4-4927-853d-964d63ff5354	9	history	1798593486467	e2e/c2zmlx	priority	medium	low
5100327581244536862	25	875fdd97-0b87-4235-8bce-53f8ebfc4c54	9	history	1798593486467	e2e/c2zmlx	depends_on		[2,3]
5100327581244536862	19	e4151796-d93a-4d5c-9195-1ef587a2a30e	10	history	1798593486423	e2e/c2zmlx	created		Cancelled
5100327581244536862	32	707475c3-bd7e-478f-8486-19d44a3ffcea	10	history	1798593486693	kim	status	todo	cancelled
5100327581244536862	20	38cc2739-f273-4607-90ce-aad684e85fd1	11	history	1798593486440	e2e/c2zmlx	created		To be deleted
5100327581244536862	26	8e54449d-35cf-4a71-bdc1-c7b7d03c4ba9	11	history	1798593486487	e2e/c2zmlx	status	todo	to_be_deleted
5100327581244536862	21	b87a8923-7fb7-4452-9825-e470a5bf274e	12	history	1798593486454	e2e/c2zmlx	created		Claimed
5100327581244536862	27	36dc0ac0-6ae5-4aca-b1d0-a4ed495bbb18	12	history	1798593486498	lee	status	todo	in_progress
5100327581244536862	28	f910dfbf-f467-455b-a8d3-4edbce03009d	12	history	1798593486498	lee	assignee		lee
5100327581244536862	36	2c579ae5-1622-40ad-947a-1f244d0bb898	13	history	1798593487414	kim	created		From the editor
5100327581244536862	37	678d4d14-2bda-43a6-9614-8e5110d2401e	13	history	1798593487420	kim	file_references	["cart.py::checkout"]	["cart.py"]
5100327581244536862	38	ed71d49f-e078-4852-98e1-2c153be74278	13	history	1798593487431	kim	status	todo	in_progress
5100327581244536862	40	b81c1243-b3c6-41e8-b5e8-375dfc2a9083	13	history	1798593487475	kim	priority	medium	low
5100327581244536862	41	95cd1c4e-e058-4b7b-bb57-c20391efc7fd	13	comment	1798593487512	kim			Seen
5100327581244536862	42	eed827ab-def3-483a-9f1e-35bc84281ff0	13	history	1798593487589	kim	status	in_progress	done
5100327581244536862	39	608e92cf-d94b-49ca-9225-afbf537ad137	14	history	1798593487460	kim	created		From a view
5100327581244536862	43	00755e0f-286c-496a-9550-2376d0aa12f5	15	history	1798593487613	e2e/c2zmlx	created		Deleted
5100327581244536862	46	dc2509b5-44e4-433e-a37d-6f64922a781b	15	history	1798593487872	kim	deleted_at		2026-12-30T01:18:07.872Z
5100327581244536862	47	3e1e4eba-2dff-4ddf-95d0-e862115b31f4	15	history	1798593487889	e2e/c2zmlx	deleted_at	2026-12-30T01:18:07.872Z	
5100327581244536862	48	511bf1bf-1fd0-4f5e-a997-0671fbd51f56	15	history	1798593487893	e2e/c2zmlx	deleted_at		2026-12-30T01:18:07.893Z
\.


--
-- Data for Name: projects; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.projects (project, uid, path, known_paths, revision, clock, last_task, last_entity, last_entry, last_link) FROM stdin;
5100327581244536862	0b1c9277-28e3-4ee6-b760-a81e0f4b77f3	shop	["/tmp/xfile-release/project"]	1	1798593496997	16	3	48	3
\.


--
-- Data for Name: purged; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.purged (project, uid, id, deleted_at) FROM stdin;
5100327581244536862	275ef9f9-5f6c-4fec-8e04-824b1771d4d3	16	1798593487644
5100327581244536862	d93ed5d2-44c3-43e3-98f4-0d3445322e6b	3	1798593487238
\.


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.schema_version (version) FROM stdin;
1
\.


--
-- Data for Name: search; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.search (project, id, text) FROM stdin;
5100327581244536862	1	open the shopgrösse & «price»\n\nask for a review.
5100327581244536862	2	python links
5100327581244536862	3	typescript links
5100327581244536862	4	go linkscount the stock
5100327581244536862	5	left open
5100327581244536862	6	merged
5100327581244536862	7	proposed
5100327581244536862	8	stopped
5100327581244536862	9	blocked
5100327581244536862	10	cancelled
5100327581244536862	11	to be deleted
5100327581244536862	12	claimed
5100327581244536862	13	from the editor
5100327581244536862	14	from a view
\.


--
-- Data for Name: snippets; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.snippets (project, name, updated_at, content) FROM stdin;
5100327581244536862	review	1798593479353	Ask for a review.
\.


--
-- Data for Name: tags; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.tags (project, task_id, tag) FROM stdin;
5100327581244536862	1	epic
5100327581244536862	1	backend
5100327581244536862	4	backend
\.


--
-- Data for Name: tallies; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.tallies (project, status, priority, assignee, total) FROM stdin;
5100327581244536862	todo	0		1
5100327581244536862	todo	1	ana	1
5100327581244536862	todo	1		2
5100327581244536862	in_review	1		1
5100327581244536862	blocked	2		1
5100327581244536862	cancelled	1		1
5100327581244536862	todo	1	kim	1
5100327581244536862	in_progress	1		2
5100327581244536862	done	1		1
5100327581244536862	to_be_deleted	1		1
5100327581244536862	in_progress	1	lee	1
5100327581244536862	done	2		1
\.


--
-- Data for Name: tasks; Type: TABLE DATA; Schema: xfile; Owner: -
--

COPY xfile.tasks (project, id, status, priority, parent_id, spawned_by, waiting, claimed, version, created_at, updated_at, completed_at, deleted_at, assignee, folded_title, title, uid, created_by, attempt, tags, depends_on, file_references, workspace, blocker_reason, description) FROM stdin;
5100327581244536862	1	todo	0	0	0	0	0	1	1798593479364	1798593479364	0	0		open the shop	Open the shop	e7920940-1344-45b3-9e48-47e10f5d48db	lee		epic backend			{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		Größe & «price»\n\nAsk for a review.
5100327581244536862	2	todo	1	1	0	0	0	2	1798593479397	1798593486513	0	0	ana	python links	Python links	2066978e-b084-40f3-a9f1-8014c122a479	e2e/c2zmlx				["prices.py","prices.py:5","prices.py:9-10","prices.py::total","prices.py::CURRENCY","prices.py::Price","prices.py::Price.cents","prices.py::Price.parse","prices.py::Price.scale","prices.py:25","prices.py:27","prices.py::Price.euros","prices.py:32","prices.py:36","prices.py::not_yet_written"]	{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	3	todo	1	1	0	0	0	1	1798593479453	1798593479453	0	0		typescript links	TypeScript links	84866093-81a0-48be-90c9-91de2c889945	e2e/c2zmlx				["web/box.ts","web/box.ts::Box","web/box.ts::Box.limit","web/box.ts::Box.items","web/box.ts::Box.create","web/box.ts::Box.size","web/box.ts:12","web/box.ts:16","web/box.ts::Box.take","web/box.ts:20","web/box.ts:21","web/box.ts:23","web/box.ts::label","web/box.ts:28","web/app.js::show","web/app.js:1"]	{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	4	todo	1	1	0	1	0	5	1798593479720	1798593487116	0	0	kim	go links	Go links	496e5b1e-0381-4536-8036-3649a43a2b7e	kim		backend	[2]	["server/store.go","server/store.go:1","server/store.go:10-12","server/store.go::Store","server/store.go::Store.counts","server/store.go::Store.Reserve","server/order.go::Store.Restock","server/order.go::Order"]	{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		Count the stock
5100327581244536862	5	in_progress	1	0	0	0	0	2	1798593480375	1798593480530	0	0		left open	Left open	8eecd1bf-a7bc-4f6b-bd7c-5e9c2743913b	e2e/c2zmlx					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	6	done	1	0	0	0	0	3	1798593481849	1798593483285	1798593483285	0		merged	Merged	b538a098-502c-4759-9d7f-087794589956	e2e/c2zmlx					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	7	in_review	1	0	0	0	0	3	1798593483810	1798593485710	0	0		proposed	Proposed	eaf39283-c6e1-4153-b70e-328cf58308d0	e2e/c2zmlx					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	8	in_progress	1	0	0	0	0	2	1798593485794	1798593485899	0	0		stopped	Stopped	1e7b1b9c-5ea1-430e-bbb6-a0c90626466f	e2e/c2zmlx					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	9	blocked	2	0	0	2	0	2	1798593486411	1798593486467	0	0		blocked	Blocked	23cbba35-a53a-47e2-a08e-b5ee48c407b3	e2e/c2zmlx			[2,3]		{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}	No supplier	
5100327581244536862	10	cancelled	1	0	0	0	0	2	1798593486423	1798593486693	0	0		cancelled	Cancelled	64f0f707-9951-48eb-9d4c-e8f9dfc1d80a	e2e/c2zmlx					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	11	to_be_deleted	1	0	0	0	0	2	1798593486440	1798593486487	0	0		to be deleted	To be deleted	7cee85a3-ff50-4de2-a53d-0f14a57d66e9	e2e/c2zmlx					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	12	in_progress	1	0	0	0	1	2	1798593486454	1798593486498	0	0	lee	claimed	Claimed	ba1fef27-1f2c-43a0-9265-e60e69998b86	e2e/c2zmlx					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	13	done	2	0	0	0	0	5	1798593487414	1798593487589	1798593487589	0		from the editor	From the editor	400b4294-e774-4da9-85e9-2763dfe20c27	kim				["cart.py"]	{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	14	todo	1	0	0	0	0	1	1798593487460	1798593487460	0	0		from a view	From a view	27779666-50de-4175-bc26-2a9f3543e4bb	kim					{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
5100327581244536862	15	todo	1	0	0	0	0	4	1798593487613	1798593487893	0	1798593487893		deleted	Deleted	5a426c44-7344-4c53-aab7-cbebc227eae2	e2e/c2zmlx				["cart.py::checkout"]	{"workspace_path":"/tmp/xfile-release/project","git_root":"/tmp/xfile-release/project","cwd_at_creation":"/tmp/xfile-release/project","project_name":"project"}		
\.


--
-- Name: dependencies dependencies_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.dependencies
    ADD CONSTRAINT dependencies_pkey PRIMARY KEY (project, task_id, needs_id);


--
-- Name: entities entities_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.entities
    ADD CONSTRAINT entities_pkey PRIMARY KEY (project, id);


--
-- Name: entity_links entity_links_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.entity_links
    ADD CONSTRAINT entity_links_pkey PRIMARY KEY (project, task_id, entity_id);


--
-- Name: journal journal_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (project, id);


--
-- Name: projects projects_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (project);


--
-- Name: purged purged_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.purged
    ADD CONSTRAINT purged_pkey PRIMARY KEY (project, uid);


--
-- Name: search search_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.search
    ADD CONSTRAINT search_pkey PRIMARY KEY (project, id);


--
-- Name: snippets snippets_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.snippets
    ADD CONSTRAINT snippets_pkey PRIMARY KEY (project, name);


--
-- Name: tags tags_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.tags
    ADD CONSTRAINT tags_pkey PRIMARY KEY (project, task_id, tag);


--
-- Name: tallies tallies_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (project, status, priority, assignee);


--
-- Name: tasks tasks_pkey; Type: CONSTRAINT; Schema: xfile; Owner: -
--

ALTER TABLE ONLY xfile.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (project, id);


--
-- Name: anchors_by_fingerprint; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX anchors_by_fingerprint ON xfile.anchors USING spgist (fingerprint);


--
-- Name: anchors_by_name; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX anchors_by_name ON xfile.anchors USING spgist (name);


--
-- Name: anchors_by_owner; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX anchors_by_owner ON xfile.anchors USING btree (project, task_id, entity_id, sequence);


--
-- Name: anchors_by_path; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX anchors_by_path ON xfile.anchors USING spgist (path);


--
-- Name: dependents; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX dependents ON xfile.dependencies USING btree (project, needs_id, task_id);


--
-- Name: entities_by_identifier; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX entities_by_identifier ON xfile.entities USING spgist (identifier);


--
-- Name: entities_by_uid; Type: INDEX; Schema: xfile; Owner: -
--

CREATE UNIQUE INDEX entities_by_uid ON xfile.entities USING btree (project, uid);


--
-- Name: entity_links_by_entity; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX entity_links_by_entity ON xfile.entity_links USING btree (project, entity_id, deleted_at, task_id);


--
-- Name: journal_by_task; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX journal_by_task ON xfile.journal USING btree (project, task_id, kind, made_at, id);


--
-- Name: tagged; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tagged ON xfile.tags USING btree (project, tag, task_id);


--
-- Name: tasks_by_age; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tasks_by_age ON xfile.tasks USING btree (project, deleted_at, created_at, id);


--
-- Name: tasks_by_assignee; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tasks_by_assignee ON xfile.tasks USING btree (project, assignee, deleted_at, created_at, id);


--
-- Name: tasks_by_parent; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tasks_by_parent ON xfile.tasks USING btree (project, parent_id, deleted_at, created_at, id);


--
-- Name: tasks_by_readiness; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tasks_by_readiness ON xfile.tasks USING btree (project, deleted_at, status, waiting, priority, created_at, id);


--
-- Name: tasks_by_spawner; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tasks_by_spawner ON xfile.tasks USING btree (project, spawned_by, deleted_at, created_at, id);


--
-- Name: tasks_by_status; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tasks_by_status ON xfile.tasks USING btree (project, deleted_at, status, created_at, id);


--
-- Name: tasks_by_uid; Type: INDEX; Schema: xfile; Owner: -
--

CREATE UNIQUE INDEX tasks_by_uid ON xfile.tasks USING btree (project, uid);


--
-- Name: tasks_by_update; Type: INDEX; Schema: xfile; Owner: -
--

CREATE INDEX tasks_by_update ON xfile.tasks USING btree (project, deleted_at, updated_at, id);


--
-- PostgreSQL database dump complete
--


